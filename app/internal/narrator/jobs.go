package narrator

import (
	"context"
	"image"
	"strings"
	"sync"

	"descry/app/internal/sources"
	"descry/captioner"
)

// viewed is a picture in the window. Its lock keeps a new request off its scene until a cancelled one has left.
type viewed struct {
	sync.Mutex
	Subject
	model *captioner.Captioner
	// status says which picture it is.
	status string
}

// start drops what was being done and said, and runs a job. The caller holds the lock.
func (n *Narrator) start(job func(ctx context.Context)) {
	n.cancelJob()
	n.recital.interrupt()
	var ctx context.Context
	ctx, n.cancelJob = context.WithCancel(n.lifetime)
	n.working.Go(func() { job(ctx) })
}

// unlessCancelled runs act under the lock, so that a stale job can never speak over a newer one.
func (n *Narrator) unlessCancelled(ctx context.Context, act func()) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if ctx.Err() == nil {
		act()
	}
}

// Describe drops what was being done and said, and describes files and folders.
func (n *Narrator) Describe(paths []string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if len(paths) == 0 {
		n.cancelJob()
		n.Announce(nothingGiven)
		return
	}
	// A question must never be answered from the picture before.
	n.asked, n.unanswered, n.shown = true, nil, nil
	n.start(func(ctx context.Context) { n.describe(ctx, paths) })
}

func (n *Narrator) describe(ctx context.Context, paths []string) {
	all := sources.Expand(ctx, paths)
	for i, source := range all {
		photo, err := source.Open(strings.NewReader(""))
		seen := &viewed{Subject: Subject{Path: source.Path, Picture: photo, OneOfMany: len(all) > 1}, status: position(source.Path, i+1, len(all))}
		if err == nil {
			if i == 0 {
				n.unlessCancelled(ctx, func() { n.config.View.Show(photo.Image, looking) })
			}
			if seen.model = n.awaitModel(ctx); seen.model == nil {
				n.unlessCancelled(ctx, func() { n.unanswered = paths })
				return
			}
		}
		n.tell(ctx, seen, i > 0, func(say func(string)) (Result, error) {
			if err != nil {
				return Result{}, err
			}
			return seen.Describe(ctx, seen.model, captioner.Request{}, say)
		})
		if ctx.Err() != nil {
			return
		}
	}
}

// tell shows and says a result as it comes, or else why there is none.
// One that takes its turn is worked on at once, but not shown until the last has been heard.
func (n *Narrator) tell(ctx context.Context, seen *viewed, inTurn bool, work func(say func(string)) (Result, error)) {
	first := true
	say := func(passage string) {
		if first && inTurn && n.recital.wait(ctx) != nil {
			return
		}
		n.unlessCancelled(ctx, func() {
			var picture image.Image
			if n.shown = nil; seen.model != nil {
				n.shown, picture = seen, seen.Picture.Image
			}
			n.config.View.Show(picture, n.recital.add(passage, first))
			n.config.View.Status(seen.status)
		})
		first = false
	}
	seen.Lock()
	defer seen.Unlock()
	if _, err := work(say); err != nil {
		say(Unreadable(seen.Path, err))
	}
	seen.OneOfMany = false
}

// Read says all the text in the last picture.
func (n *Narrator) Read() {
	n.followUp(func(ctx context.Context, seen *viewed, say func(string)) (Result, error) {
		return seen.Read(seen.model, seen.Scene.Read(ctx), say)
	})
}

// More describes the last picture at greater length.
func (n *Narrator) More() {
	n.followUp(func(ctx context.Context, seen *viewed, say func(string)) (Result, error) {
		return seen.Describe(ctx, seen.model, captioner.Request{Full: true}, say)
	})
}

// Ask answers a question about the last picture.
func (n *Narrator) Ask(question string) {
	if err := captioner.CheckQuestion(question); err != nil {
		n.Announce(Trouble(err))
		return
	}
	n.followUp(func(ctx context.Context, seen *viewed, say func(string)) (Result, error) {
		return seen.Ask(ctx, seen.model, question, say)
	})
}

func (n *Narrator) followUp(work func(ctx context.Context, seen *viewed, say func(string)) (Result, error)) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	seen := n.shown
	if seen == nil {
		n.Announce(nothingYet)
		return
	}
	n.config.View.Status(looking)
	n.start(func(ctx context.Context) {
		n.tell(ctx, seen, false, func(say func(string)) (Result, error) { return work(ctx, seen, say) })
	})
}
