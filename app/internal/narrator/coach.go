package narrator

import (
	"context"
	"errors"
	"image"
	"strings"
	"sync"

	"descry/app/internal/child"
	"descry/captioner/train"
)

// Phase is where training has got to.
type Phase int

// The phases.
const (
	NoData Phase = iota
	Surveying
	Ready
	Running
	Paused
	Comparing
	Finished
)

// Training is what the window shows of it.
type Training struct {
	Phase Phase
	// Model is the one being trained or, once Finished, the new one.
	Model  string
	Report string
	Plot   image.Image
}

// Busy means that the gym is at work.
func (t Training) Busy() bool {
	return t.Phase == Surveying || t.Phase == Running || t.Phase == Comparing
}

// coach runs one training at a time.
type coach struct {
	gym child.Process[drill, bulletin]

	mutex sync.Mutex
	Training
	drill    drill
	progress *train.Progress
	// cancelled means that a halt is for good.
	cancelled bool
}

// Training returns how it stands.
func (n *Narrator) Training() Training {
	n.coach.mutex.Lock()
	defer n.coach.mutex.Unlock()
	return n.coach.Training
}

// coaching changes the coach under its lock, and has the window show that.
func (n *Narrator) coaching(change func(c *coach)) {
	n.coach.mutex.Lock()
	change(&n.coach)
	n.coach.mutex.Unlock()
	n.config.View.Listed()
}

// note adds to the report, and says that after what is being said. The caller holds the coach's lock.
func (n *Narrator) note(line string) {
	n.coach.Report = strings.TrimSpace(n.coach.Report + "\n" + line)
	n.config.View.Status(strings.SplitN(line, "\n", 2)[0])
	for one := range strings.SplitSeq(line, "\n") {
		n.queue.Append(one)
	}
}

// Survey reads a folder or, given no path, the corrections, and says what training on them would take.
func (n *Narrator) Survey(path string, architecture train.Architecture) {
	n.coaching(func(c *coach) {
		if c.Busy() || c.Phase == Paused {
			n.Announce(alreadyTraining)
			return
		}
		n.Announce(working)
		c.drill = drill{Data: path, Architecture: architecture}
		n.survey(c)
	})
}

// Resurvey is for when the kind of model changes, and reports whether it may.
func (n *Narrator) Resurvey(architecture train.Architecture) (allowed bool) {
	n.coaching(func(c *coach) {
		allowed = c.Phase != Running && c.Phase != Paused && c.Phase != Comparing
		if allowed {
			c.drill.Architecture = architecture
		}
		if c.Phase == Ready || c.Phase == Finished {
			n.survey(c)
		}
	})
	return allowed
}

func (n *Narrator) survey(c *coach) {
	c.Training = Training{Phase: Surveying}
	surveyed := c.drill.Architecture
	n.exercise(survey, NoData, func(c *coach) {
		if c.Phase = Ready; c.drill.Architecture != surveyed {
			n.survey(c)
		} else {
			n.note(howToStart)
		}
	})
}

// StartTraining starts or resumes. When the model is trained it is compared with the one in use.
func (n *Narrator) StartTraining() {
	n.coaching(func(c *coach) {
		if c.Phase != Ready && c.Phase != Paused {
			return
		}
		c.Phase = Running
		n.recital.interrupt()
		n.note(trainingStarted)
		n.exercise(trainModel, Paused, func(c *coach) {
			n.note(trainingDone(c.Model))
			n.compare(c)
		})
	})
}

// Compare compares the new model with the one in use again.
func (n *Narrator) Compare() {
	n.coaching(func(c *coach) {
		if c.Phase == Finished {
			n.Announce(working)
			n.compare(c)
		}
	})
}

func (n *Narrator) compare(c *coach) {
	c.Phase, c.drill.Old, c.drill.New = Comparing, n.Settings().Other(c.Model), c.Model
	n.exercise(compareModels, Finished, func(c *coach) {
		c.Phase = Finished
		n.note(howToSwitch)
	})
}

// exercise has a new gym do some work. The caller holds the coach's lock, as does then. If the work is not done, the phase becomes otherwise.
func (n *Narrator) exercise(what exercise, otherwise Phase, then func(*coach)) {
	job := n.coach.drill
	job.Exercise, job.Folders, job.Device = what, n.config.Store.Folders(), n.device()
	n.coach.progress, n.coach.cancelled = nil, false
	n.working.Go(func() {
		var failure error
		err := n.coach.gym.Call(n.lifetime, job, loadingPatience, func(told bulletin) {
			if told.Mishap != nil {
				failure = told.Mishap
			} else if told.Halted {
				failure = context.Canceled
			}
			n.coaching(func(c *coach) { n.take(c, told) })
		})
		n.coach.gym.Close() // which gives its memory back
		n.coaching(func(c *coach) {
			switch err = errors.Join(err, failure); {
			case n.lifetime.Err() != nil:
			case err == nil:
				then(c)
			default:
				n.fallShort(c, err, otherwise)
			}
		})
	})
}

func (n *Narrator) fallShort(c *coach, err error, otherwise Phase) {
	switch c.Phase = otherwise; {
	case errors.Is(err, child.ErrCrashed) || errors.Is(err, child.ErrHung):
		n.note(gymLost)
	case !errors.Is(err, context.Canceled):
		if n.note(Trouble(err)); c.Phase == Paused && c.progress == nil {
			c.Phase = Ready
		}
	case c.cancelled:
		n.discard(c)
	default:
		n.note(trainingPaused)
	}
}

func (n *Narrator) discard(c *coach) {
	if c.Phase == Paused {
		c.Phase = Ready
		n.warnOf(train.Discard(n.config.Store, c.Model))
	}
	n.note(trainingCancelled)
}

func (n *Narrator) take(c *coach, told bulletin) {
	switch {
	case told.Line != "":
		n.note(told.Line)
	case told.Aside != "":
		c.Report += "\n" + told.Aside
	case told.Model != "":
		c.Model = told.Model
	case told.Plot != nil:
		c.Plot = told.Plot
	case told.Progress != nil:
		was, is := c.progress, told.Progress
		if c.progress = is; was != nil && was.Task == is.Task && quarter(*is) > quarter(*was) && quarter(*is) < 4 && is.Left > worthWaitingFor {
			n.config.View.Status(Progressed(*is))
			n.queue.Aside(Progressed(*is))
		}
	}
}

func quarter(progress train.Progress) int { return int(4 * progress.Share()) }

// SayProgress says how far training has got.
func (n *Narrator) SayProgress() {
	n.coaching(func(c *coach) {
		said := phases[c.Phase]
		if c.progress != nil && c.Busy() {
			said = Progressed(*c.progress)
		}
		n.inform(said)
	})
}

// HaltTraining pauses it, and saves its place, or else cancels it.
func (n *Narrator) HaltTraining(cancel bool) {
	n.coaching(func(c *coach) {
		if n.Announce(working); c.Busy() {
			c.cancelled = cancel
			n.working.Go(func() { _ = n.coach.gym.Call(n.lifetime, drill{Exercise: halt}, patience, nil) }) // The exercise reports its own end.
		} else if c.Phase == Paused && cancel {
			n.discard(c)
		}
	})
}
