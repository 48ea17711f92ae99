package narrator

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"descry/app/internal/child"
	"descry/app/internal/screen"
	"descry/captioner"
	"descry/models"
)

// ServeIfChild never returns in a child process of a narrator's. A program that makes a Narrator calls it first.
func ServeIfChild() {
	child.Serve(deskRole, newDesk().carryOut)
	child.Serve(voiceRole, new(booth).perform)
	child.Serve(gymRole, newGym().carryOut)
	child.Serve(doctorRole, Examine)
}

type verb int

const (
	load verb = iota + 1
	prepare
	decode
	describe
	step
	read
	ask
	// These change what has been learned.
	teach
	deny
	correct
)

// order is work for the desk. It says everything, since the desk may have been restarted since the last.
type order struct {
	Verb    verb
	Folders models.Folders
	Options captioner.Options

	Exhibit exhibit
	// Spot counts from 1 to a picture within the exhibit.
	Spot     int
	Full     bool
	Question string
	// Words are a name or a correction, and Origin what the exhibit is called. Paths are taught in place of one.
	Words, Origin string
	Paths         []string
	// Background work gives way to all other, and is not remembered.
	Background bool
}

// exhibit is a file or a shot. Orders with the same ID share what has been computed from it.
type exhibit struct {
	ID   uint64
	Path string
	Shot *screen.Shot
}

// report has a passage, or else one of the fields after it.
type report struct {
	Passage string
	// Spot is the picture that the passage is about, of Spots. Sole means that it was the only one asked about.
	Spot, Spots int
	Sole        bool
	Taken       time.Time

	Preview  *image.NRGBA
	Progress *models.Progress
	// A notice is shown, and a warning is said too.
	Notice, Warning string
	Mishap          *mishap
}

// mishap is an error that has been put into words.
type mishap struct {
	Sentence string
	// Missing is the model whose download would mend it. Absent means that a model is not installed.
	Missing string
	Absent  bool
}

func (m *mishap) Error() string { return m.Sentence }

func (m *mishap) Is(other error) bool { return m.Absent && other == models.ErrNotInstalled }

func mishapOf(err error, sentence string) *mishap {
	listing, _ := Fetchable(err)
	return &mishap{sentence, listing.Name, errors.Is(err, models.ErrNotInstalled)}
}

// How long a child may take over one passage, and over exporting a model.
const (
	patience        = 2 * time.Minute
	loadingPatience = time.Hour
)

func (n *Narrator) device() string { return cmp.Or(n.config.Device, n.Settings().Device) }

// place has the desk carry out an order, and passes on each passage or preview.
func (n *Narrator) place(ctx context.Context, job order, use func(report)) (failure error) {
	job.Folders, job.Options = n.config.Store.Folders(), captioner.Options{Model: n.Settings().Model, Device: n.device()}
	limit := patience
	if job.Verb == load || job.Verb == prepare {
		limit = loadingPatience
	} else if !job.Background && job.Verb != decode {
		defer n.precedence.take()()
	}
	err := n.desk.Call(ctx, job, limit, func(told report) {
		switch {
		case told.Mishap != nil:
			failure = told.Mishap
		case told.Progress != nil:
			n.config.Store.Report(*told.Progress)
		case told.Notice != "":
			n.report(told.Notice)
		case told.Warning != "":
			n.Warn(told.Warning)
		default:
			use(told)
		}
	})
	return errors.Join(err, failure)
}
