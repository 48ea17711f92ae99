package narrator

import (
	"context"
	"image"
	"slices"

	"descry/app/internal/history"
	"descry/app/internal/screen"
	"descry/app/internal/sources"
	"descry/assets"
	"descry/captioner"
)

// viewed is a picture that has been spoken of. The narrator's lock guards the fields from spots on.
type viewed struct {
	exhibit
	// status says which picture it is.
	status  string
	preview image.Image
	// name and file are for the history. flashed means that results go on the large-type panel too.
	name    string
	file    history.File
	flashed bool
	// spots is how many pictures are within it. chosen counts from 1 to the one that follow-ups are about, and is 0 for the whole.
	spots, chosen int
	// marks has the picture that each passage of the last result was about.
	marks []int
	// stepping is the job that describes the chosen one.
	stepping context.Context
	// offered is the correction that the user has been asked about keeping.
	offered string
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
	if len(all) == 0 {
		return
	}
	path, err := all[0].Path, all[0].Fault
	seen := &viewed{exhibit: exhibit{ID: n.exhibits.Add(1), Path: path}, status: Name(path), name: Name(path), file: fileOf(path)}
	if len(all) == 1 && err == nil {
		err = n.preview(ctx, seen)
	}
	switch {
	case len(all) == 1 && err != nil:
		n.explain(ctx, Unreadable(path, err))
	case !n.awaitModel(ctx):
		n.unlessCancelled(ctx, func() { n.unanswered = paths })
	case len(all) > 1:
		n.describeAll(ctx, all)
	default:
		n.tell(ctx, seen, order{Verb: describe, Full: n.Settings().FullDetail})
	}
}

// Sample describes the picture that comes with the program.
func (n *Narrator) Sample() {
	n.startAfresh(func(ctx context.Context) {
		n.speakOfShot(ctx, &screen.Shot{Kind: sampleKind, Encoded: assets.Sample}, describe)
	})
}

const sampleKind screen.Kind = "sample"

// preview shows a picture while it is being worked on.
func (n *Narrator) preview(ctx context.Context, seen *viewed) error {
	err := n.place(ctx, order{Verb: decode, Exhibit: seen.exhibit}, func(told report) { seen.preview = told.Preview })
	if err == nil {
		n.unlessCancelled(ctx, func() { n.config.View.Show(seen.preview, looking) })
	}
	return err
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
			text := n.recital.add(told.Passage, first)
			if n.config.View.Show(seen.preview, text); seen.flashed {
				n.config.View.Flash(text)
			}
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
	var result account
	if err := n.place(ctx, job, func(told report) { say(told); result.add(told) }); err != nil {
		say(report{Passage: Unreadable(seen.Path, err)})
	}
	if result.passages != nil {
		if job.Question != "" {
			result.passages = slices.Insert(result.passages, 0, Sentence(job.Question))
		}
		n.record(result.entry(seen.name, seen.file, 0))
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
			if seen.stepping != n.job || n.job.Err() != nil { // One press too many must not lose the picture that is on its way.
				n.cancelJob()
				n.Announce(noPicture(pictures > 0))
			}
			return
		}
		if seen.spots > 0 {
			seen.chosen = to
		}
		n.start(func(ctx context.Context) { n.tell(ctx, seen, order{Verb: step, Spot: to}) })
		seen.stepping = n.job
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
