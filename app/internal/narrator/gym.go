package narrator

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"sync"
	"time"

	"descry/app/internal/corrections"
	"descry/app/internal/plots"
	"descry/app/internal/priority"
	"descry/captioner/dataset"
	"descry/captioner/train"
	"descry/models"
	"descry/models/onnx"
)

const gymRole = "training"

type exercise int

const (
	survey exercise = iota + 1
	trainModel
	compareModels
	// halt has the exercise under way save its place and end.
	halt
)

// drill is work for the gym.
type drill struct {
	Exercise exercise
	Folders  models.Folders
	Device   string
	// Data is empty for the corrections.
	Data         string
	Architecture train.Architecture
	// New is the model to compare with Old.
	Old, New string
}

// bulletin has one of its fields.
type bulletin struct {
	// Line is for the report, and is spoken. Aside is only for the report.
	Line, Aside string
	// Model names the one being trained.
	Model    string
	Progress *train.Progress
	Plot     *image.RGBA
	Halted   bool
	Mishap   *mishap
}

// gym trains, in a child process of low priority.
type gym struct {
	mutex sync.Mutex
	// halted stays done: a gym that has been halted is closed.
	halted context.Context
	halt   context.CancelFunc
}

func newGym() *gym {
	g := &gym{}
	g.halted, g.halt = context.WithCancel(context.Background())
	return g
}

func (g *gym) carryOut(ctx context.Context, job drill, tell func(bulletin)) {
	if job.Exercise == halt {
		g.halt()
		return
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(g.halted, cancel)()
	if err := job.run(ctx, &commentator{tell: tell}); errors.Is(err, context.Canceled) {
		tell(bulletin{Halted: true})
	} else if err != nil {
		tell(bulletin{Mishap: mishapOf(err, Trouble(err))})
	}
}

func (d drill) run(ctx context.Context, c *commentator) error {
	if d.Exercise != survey { // The user waits for that, and it times the processor.
		_ = priority.Lower() // Training is still worth having at the usual priority.
	}
	device, deviceErr := onnx.ParseDevice(d.Device)
	set, err := corrections.In(d.Folders).SetOr(d.Data)
	if err = errors.Join(deviceErr, err); err != nil {
		return err
	}
	job := train.Job{
		Store: models.NewStore(d.Folders), Data: set, Recipe: train.DefaultRecipe(d.Architecture), Devices: []onnx.Device{device},
		Resume: true, CacheLimit: train.DefaultCacheLimit, Observer: c,
	}
	switch d.Exercise {
	case survey:
		forecast, err := job.Foresee(ctx)
		for _, skipped := range set.Skipped {
			c.Skipped(skipped)
		}
		if err == nil {
			c.tell(bulletin{Line: Foreseen(forecast, len(set.Skipped))})
		}
		return err
	case compareModels:
		findings, err := train.Comparison{Store: job.Store, Old: d.Old, New: d.New, Device: device, Data: set, Most: train.DefaultCompared, Observer: c}.Run(ctx)
		if err == nil {
			c.tell(bulletin{Line: Compared(findings)})
		}
		return err
	default:
		set.Skipped = nil // The survey has told of them.
		return d.train(ctx, job, c)
	}
}

// train takes the first name that is free, or whose unfinished run was on this same data.
func (d drill) train(ctx context.Context, job train.Job, c *commentator) error {
	stem := filepath.Base(d.Data)
	if d.Data == "" || models.CheckName(stem+" 1000") != nil {
		stem = ownModelName
	}
	for number := 1; ; number++ {
		job.Name = fmt.Sprint(stem, " ", number)
		if train.CheckName(job.Store, job.Name, false) != nil {
			continue
		}
		c.tell(bulletin{Model: job.Name})
		if _, err := job.Run(ctx); !errors.Is(err, train.ErrChanged) && !errors.Is(err, train.ErrRunning) {
			return err
		}
	}
}

// commentator is a train.Observer that sends bulletins.
type commentator struct {
	tell    func(bulletin)
	skipped int
	losses  []float64
	plotted time.Time
}

func (*commentator) Chose(onnx.Choice)          {}
func (*commentator) Reserved(train.Reservation) {}

func (c *commentator) Planned(plan train.Plan) { c.tell(bulletin{Aside: Planned(plan)}) }

func (c *commentator) Skipped(skipped dataset.Skipped) {
	const spoken, listed = 3, 200
	if c.skipped++; c.skipped <= spoken {
		c.tell(bulletin{Line: Skipped(skipped)})
	} else if c.skipped <= listed {
		c.tell(bulletin{Aside: Skipped(skipped)})
	}
}

func (c *commentator) Advanced(progress train.Progress) {
	c.tell(bulletin{Progress: &progress})
	if progress.Task != train.Learning {
		return
	}
	if c.losses = append(c.losses, progress.Epoch.Loss); time.Since(c.plotted) > 5*time.Second || progress.Done == progress.Total {
		if plot, err := plots.Losses(c.losses); err == nil { // The figures are spoken too.
			c.tell(bulletin{Plot: plot})
		}
		c.plotted = time.Now()
	}
}

func (c *commentator) Scored(history train.History) error {
	c.tell(bulletin{Aside: Scored(history[len(history)-1])})
	return nil
}
