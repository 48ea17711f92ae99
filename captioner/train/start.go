package train

import (
	"context"
	"errors"
	"fmt"
	"os"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/learn"
	"descry/captioner/things"
	"descry/models"
)

// method is what differs between a published captioner, which a plain run trains, and an adapter. A job calls these in order.
type method interface {
	// startFolder is for a new run, and reopen for a resumed one.
	startFolder() error
	reopen() error
	// needs returns bytes.
	needs() (memory, disk int64)
	readData(ctx context.Context) (skipped int, err error)
	// begin makes a new run's parameters, and shape those that a checkpoint is read into.
	begin() error
	shape(saved state) error
	// plan turns the captions into tokens, and fills in what only the method knows.
	plan() Plan
	train(ctx context.Context) error
	// files has the path of each of the finished model's.
	files() map[string]string
}

// start reads the data, and makes the run's folder or resumes from it.
func (r *run) start(ctx context.Context, how method) error {
	saved, err := r.openFolder(how)
	if err == nil {
		r.Devices, err = choose(ctx, r.Devices, r.Store, r.folder.scratch(), r.Observer)
	}
	if err == nil {
		r.book, err = things.Load(r.Store.Folders())
	}
	if err != nil {
		return err
	}
	for _, one := range r.Data.Skipped {
		r.Observer.Skipped(one)
	}
	skipped, err := how.readData(ctx)
	if err != nil {
		return err
	}
	if saved != nil {
		err = r.resume(*saved, how)
	} else {
		r.state = state{Format: checkpointFormat, Recipe: r.Recipe, Data: r.corpus.fingerprint()}
		err = how.begin()
	}
	if err != nil {
		return err
	}
	plan := how.plan()
	plan.Skipped, plan.Resumed, plan.Training, plan.Captions = len(r.Data.Skipped)+skipped, r.state.Current, len(r.corpus.training), len(r.corpus.captions())
	plan.Parameters, plan.EpochSteps = len(r.parts[0].Weights), len(r.corpus.batches(r.Recipe.Setup, 1))
	plan.Batch = min(plan.Captions, r.corpus.picturesPerStep(r.Recipe.Setup)*plan.Captions/plan.Training)
	r.Observer.Planned(plan)
	return nil
}

// openFolder returns the state to resume from, if any, once it knows that there is room to train.
func (r *run) openFolder(how method) (*state, error) {
	saved, err := r.folder.readState()
	switch {
	case r.Replace && !r.Resume, saved == nil && err == nil:
		saved, err = nil, how.startFolder()
	case err != nil:
	case !r.Resume:
		err = ErrUnfinished
	case saved.Recipe.Setup != r.Recipe.Setup:
		err = fmt.Errorf("%w: it had another architecture, encoder, batch, seed or way of scoring", ErrChanged)
	default:
		err = how.reopen()
	}
	if err != nil {
		return nil, err
	}
	memory, disk := how.needs()
	return saved, errors.Join(checkMemory(memory), os.RemoveAll(r.folder.scratch()), models.MakeRoom(r.folder.scratch(), disk))
}

func (r *run) resume(saved state, how method) error {
	if saved.Data != r.corpus.fingerprint() {
		return fmt.Errorf("%w: its pictures or captions have changed", ErrChanged)
	}
	r.state = saved
	r.state.Recipe = r.Recipe
	if err := how.shape(saved); err != nil {
		return err
	}
	return r.folder.restore(saved, r.parts)
}

func copyWeights(from, to string, parameters []graph.Parameter) error {
	return checkpoint.With(from, func(file *checkpoint.File) error { return checkpoint.Save(to, parameters, file, nil) })
}

func (r *run) addPart(list []graph.Parameter, from graph.Weights) error {
	part, err := learn.NewParameters(list, from)
	r.parts = append(r.parts, part)
	return err
}

func (r *run) loadPart(epoch int, file string, list []graph.Parameter) error {
	return checkpoint.With(r.folder.weights(epoch, file), func(from *checkpoint.File) error { return r.addPart(list, from) })
}
