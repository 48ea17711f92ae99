package narrator

import (
	"context"
	"image"

	"descry/app/internal/sources"
	"descry/captioner"
)

// viewed is a picture that has been spoken of. The narrator's lock guards all but its exhibit and status.
type viewed struct {
	exhibit
	// status says which picture it is.
	status  string
	preview image.Image
	// spots is how many pictures are within it. chosen counts from 1 to the one that follow-ups are about, and is 0 for the whole.
	spots, chosen int
	// marks has the picture that each passage of the last result was about.
	marks []int
}

// start drops what was being done and said, and runs a job. The caller holds the lock.
func (n *Narrator) start(job func(ctx context.Context)) {
	n.cancelJob()
	n.recital.interrupt()
	if n.locked {
		return
	}
	ctx, cancel := context.WithCancel(n.lifetime)
	n.job, n.cancelJob = ctx, cancel
	n.working.Go(func() { n.markWork(ctx) })
	n.working.Go(func() {
		defer cancel()
		job(ctx)
	})
}

// unlessCancelled runs act under the lock, so that a stale job can never speak over a newer one.
func (n *Narrator) unlessCancelled(ctx context.Context, act func()) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if ctx.Err() == nil {
		act()
	}
}

// startAfresh is for a new picture. A question must never be answered from the one before.
func (n *Narrator) startAfresh(job func(ctx context.Context)) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.asked, n.unanswered, n.shown = true, nil, nil
	n.start(job)
}

// Describe drops what was being done and said, and describes files and folders.
func (n *Narrator) Describe(paths []string) {
	n.startAfresh(func(ctx context.Context) {
		if len(paths) == 0 {
			n.explain(ctx, nothingGiven)
		}
		n.describe(ctx, paths)
	})
}

func (n *Narrator) describe(ctx context.Context, paths []string) {
	all := sources.Expand(ctx, paths)
	for i, source := range all {
		seen := &viewed{exhibit: exhibit{ID: n.exhibits.Add(1), Path: source.Path, OneOfMany: len(all) > 1}, status: position(source.Path, i+1, len(all))}
		err := source.Fault
		if err == nil {
			err = n.place(ctx, order{Verb: decode, Exhibit: seen.exhibit}, func(told report) { seen.preview = told.Preview })
		}
		if err == nil && i == 0 {
			n.unlessCancelled(ctx, func() { n.config.View.Show(seen.preview, looking) })
		}
		if err == nil && !n.awaitModel(ctx) {
			n.unlessCancelled(ctx, func() { n.unanswered = paths })
			return
		}
		say := n.teller(ctx, seen, i > 0)
		if err == nil {
			err = n.place(ctx, order{Verb: describe, Exhibit: seen.exhibit}, say)
		}
		if ctx.Err() != nil {
			return
		} else if err != nil {
			say(report{Passage: Unreadable(source.Path, err)})
		}
	}
}

// teller returns a function that shows and says a result as it comes.
// One that takes its turn is worked on at once, but not shown until the last has been heard.
func (n *Narrator) teller(ctx context.Context, seen *viewed, inTurn bool) func(report) {
	first := true
	return func(told report) {
		if first && inTurn && n.recital.wait(ctx) != nil {
			return
		}
		n.unlessCancelled(ctx, func() {
			if n.shown = nil; seen.preview != nil {
				n.shown = seen
			}
			if first {
				seen.marks = nil
			}
			if seen.marks, seen.spots = append(seen.marks, told.Spot), max(seen.spots, told.Spots); told.Sole {
				seen.chosen = told.Spot
			}
			n.config.View.Show(seen.preview, n.recital.add(told.Passage, first))
			n.config.View.Status(seen.status)
		})
		first = false
	}
}

// explain gives a reason in place of a result.
func (n *Narrator) explain(ctx context.Context, reason string) {
	n.teller(ctx, &viewed{status: reason}, false)(report{Passage: reason})
}

// tell carries out an order, and says what comes of it, or else why nothing does.
func (n *Narrator) tell(ctx context.Context, seen *viewed, job order) {
	say := n.teller(ctx, seen, false)
	job.Exhibit = seen.exhibit
	job.Exhibit.OneOfMany = false
	if err := n.place(ctx, job, say); err != nil {
		say(report{Passage: Unreadable(seen.Path, err)})
	}
}

// Read says all the text in the last picture.
func (n *Narrator) Read() { n.followUp(order{Verb: read}) }

// More describes the last picture at greater length.
func (n *Narrator) More() { n.followUp(order{Verb: describe, Full: true}) }

// Ask answers a question about the last picture.
func (n *Narrator) Ask(question string) {
	if err := captioner.CheckQuestion(question); err != nil {
		n.Announce(Trouble(err))
		return
	}
	n.followUp(order{Verb: ask, Question: question})
}

func (n *Narrator) followUp(job order) {
	n.withShown(func(seen *viewed) {
		job.Spot = seen.chosen
		n.config.View.Status(looking)
		n.start(func(ctx context.Context) { n.tell(ctx, seen, job) })
	})
}

// Step describes the next picture within the last window or page, or the one before. It counts from the one last spoken of.
func (n *Narrator) Step(pictures int) {
	n.withShown(func(seen *viewed) {
		from := seen.chosen
		if at := n.recital.place(); from == 0 && at < len(seen.marks) {
			from = seen.marks[at]
		}
		to := max(1, from+pictures)
		if to == seen.chosen || from > 0 && to > seen.spots {
			n.cancelJob()
			n.Announce(noPicture(pictures > 0))
			return
		}
		if seen.spots > 0 {
			seen.chosen = to
		}
		n.start(func(ctx context.Context) { n.tell(ctx, seen, order{Verb: step, Spot: to}) })
	})
}

// withShown runs use under the lock.
func (n *Narrator) withShown(use func(*viewed)) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.shown == nil {
		n.Announce(nothingYet)
	} else {
		use(n.shown)
	}
}
