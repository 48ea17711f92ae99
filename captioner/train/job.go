package train

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"descry/captioner/dataset"
	"descry/captioner/internal/learn"
	"descry/models"
	"descry/models/onnx"
)

// DefaultCacheLimit holds the default encoder's features for 26,000 pictures.
const DefaultCacheLimit = 8_000_000_000

// Job is a model to train.
type Job struct {
	Store  *models.Store
	Name   string
	Data   *dataset.Set
	Recipe Recipe
	// Devices gets a replica each.
	Devices []onnx.Device
	// Resume goes on with the unfinished run of this name, if there is one.
	// Replace allows a model or an unfinished run of this name to be lost.
	Resume, Replace bool
	CacheLimit      int64
	Observer        Observer
}

// Why a job may not start or go on.
var (
	ErrUnfinished = errors.New("an unfinished run has that name")
	ErrRunning    = errors.New("a model of that name is being trained now")
	ErrChanged    = errors.New("the unfinished run cannot be resumed")
	ErrNotANumber = learn.ErrNotANumber
)

// CheckName refuses a name that a trained model cannot have or, unless replace is set, that one has.
func CheckName(store *models.Store, name string, replace bool) error {
	if _, listed := models.Listed(name); listed {
		return fmt.Errorf("%s is the name of a model in the catalogue; choose another", name)
	}
	if _, err := store.Find(name); !replace && !errors.Is(err, models.ErrNotInstalled) {
		return &models.Error{Model: name, Err: models.ErrExists}
	}
	return models.CheckName(name)
}

// Discard deletes the unfinished run of a name, if there is one.
func Discard(store *models.Store, name string) error {
	if models.CheckName(name) != nil {
		return nil
	}
	return errors.Join(os.RemoveAll(unfinished(store, name).checkpoint()), os.RemoveAll(string(unfinished(store, name))))
}

// Run trains, and installs the best epoch's model in the store. If it is
// cancelled it saves a checkpoint; a kill loses at most two minutes.
func (j Job) Run(ctx context.Context) (history History, err error) {
	if err := errors.Join(j.Recipe.Check(), CheckName(j.Store, j.Name, j.Replace)); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(Folder(j.Store, j.Name), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(Folder(j.Store, j.Name), "lock"))
	if held, err := lock.TryLock(); !held {
		return nil, errors.Join(ErrRunning, err)
	}
	r := &run{Job: j, folder: unfinished(j.Store, j.Name)}
	defer func() { err = errors.Join(err, r.close(), lock.Unlock()) }()

	var how method = r
	if j.Recipe.Architecture == Adapter {
		how = &adaptation{run: r}
	}
	if err := r.start(ctx, how); err != nil {
		return nil, err
	}
	if err := how.train(ctx); err != nil {
		return r.state.History, err
	}
	return r.state.History, r.install(ctx, how.files())
}

func (r *run) install(ctx context.Context, files map[string]string) error {
	if err := r.Store.Import(ctx, models.Import{Name: r.Name, Role: models.Captioner, Replace: r.Replace, Files: files}); err != nil {
		return err
	}
	// The checkpoint goes first, so that half a removal leaves nothing to resume.
	return errors.Join(os.RemoveAll(r.folder.checkpoint()), r.close(), os.RemoveAll(string(r.folder)))
}

// choose settles each device.
func choose(ctx context.Context, asked []onnx.Device, store *models.Store, scratch string, observer Observer) ([]onnx.Device, error) {
	devices := slices.Clone(asked)
	for i, device := range asked {
		work := learn.Work(ctx, scratch, store.Folders().Cache)
		choice, err := onnx.Choose(ctx, device, work)
		if err == nil {
			err = work.Stop()
		}
		if err != nil {
			return nil, err
		}
		devices[i] = choice.Device
		observer.Chose(choice)
	}
	return devices, nil
}
