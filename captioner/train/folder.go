package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/learn"
	"descry/captioner/internal/trained"
	"descry/models"
)

// Folder returns where the run for a model keeps its files.
func Folder(store *models.Store, name string) string {
	return filepath.Join(store.Folders().Data, "training", strings.ToLower(name))
}

// folder holds what an unfinished run needs, and goes when the model is installed.
type folder string

func unfinished(store *models.Store, name string) folder {
	return folder(filepath.Join(Folder(store, name), "unfinished"))
}

func (f folder) path(names ...string) string {
	return filepath.Join(append([]string{string(f)}, names...)...)
}

func (f folder) checkpoint() string  { return f.path("checkpoint.safetensors") }
func (f folder) description() string { return f.path(trained.DescriptionFile) }
func (f folder) scratch() string     { return f.path("scratch") }

func (f folder) weights(epoch int, file string) string { return f.path(fmt.Sprint(epoch, "-", file)) }

// renew empties the folder. The checkpoint goes first, so that half a removal leaves nothing to resume.
func (f folder) renew() error {
	const copies = 500_000_000
	return errors.Join(os.RemoveAll(f.checkpoint()), os.RemoveAll(string(f)), models.MakeRoom(string(f), copies))
}

// keepOnly deletes the weights of all other epochs than best, but for the first encoder.
func (f folder) keepOnly(best Epoch, history History) (err error) {
	for _, epoch := range history {
		if epoch.Number != best.Number && epoch.Number != 0 {
			err = errors.Join(err, os.RemoveAll(f.weights(epoch.Number, trained.DecoderFile)))
		}
		if epoch.Number != best.EncoderFrom && epoch.Number != 0 {
			err = errors.Join(err, os.RemoveAll(f.weights(epoch.Number, trained.EncoderFile)))
		}
	}
	return err
}

// checkpointFormat is the version of state, and of the vectors beside it.
const checkpointFormat = 1

// state is all that a resumed run needs besides its vectors. Every random
// choice follows from the seed, the epoch and the step, so none is stored.
type state struct {
	Format  int     `json:"format"`
	Recipe  Recipe  `json:"recipe"`
	Data    string  `json:"data"`
	History History `json:"history"`
	// Current is the epoch under way, or the last one finished.
	Current Epoch `json:"current"`
	// Updates counts Adam's steps for each part.
	Updates []int `json:"updates"`
}

const stateNote = "descry"

// Saved returns the recipe of a model's unfinished run, if there is one.
func Saved(store *models.Store, name string) (recipe Recipe, found bool, err error) {
	if err := models.CheckName(name); err != nil {
		return Recipe{}, false, err
	}
	saved, err := unfinished(store, name).readState()
	if saved == nil {
		return Recipe{}, false, err
	}
	return saved.Recipe, true, nil
}

func (f folder) readState() (*state, error) {
	var saved state
	err := checkpoint.With(f.checkpoint(), func(file *checkpoint.File) error {
		return json.Unmarshal([]byte(file.Notes[stateNote]), &saved)
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case saved.Format > checkpointFormat:
		return nil, fmt.Errorf("the unfinished run %w", models.ErrNewerFormat)
	case err != nil:
		return nil, fmt.Errorf("the unfinished run is damaged, and must be replaced: %w", err)
	}
	return &saved, nil
}

// vectors is the parts' vectors by name.
type vectors map[string][]float32

func vectorsOf(parts []*learn.Parameters) vectors {
	all := vectors{}
	for i, p := range parts {
		for name, vector := range (vectors{"weights": p.Weights, "average": p.Average, "first": p.First, "second": p.Second}) {
			all[fmt.Sprint(name, i)] = vector
		}
	}
	return all
}

func (v vectors) Load(name string, _ []int) ([]float32, error) { return v[name], nil }

func (f folder) save(current state, parts []*learn.Parameters) error {
	current.Updates = nil
	for _, part := range parts {
		current.Updates = append(current.Updates, part.Updates)
	}
	note, err := json.Marshal(current)
	if err != nil {
		return err
	}
	all := vectorsOf(parts)
	var list []graph.Parameter
	for name, vector := range all {
		list = append(list, graph.Parameter{Name: name, Shape: graph.Shape{graph.Dim(len(vector))}})
	}
	return checkpoint.Save(f.checkpoint(), list, all, map[string]string{stateNote: string(note)})
}

func (f folder) restore(saved state, parts []*learn.Parameters) error {
	for i, part := range parts {
		part.Updates = saved.Updates[i]
	}
	return checkpoint.With(f.checkpoint(), func(file *checkpoint.File) error {
		for name, vector := range vectorsOf(parts) {
			values, err := file.Load(name, []int{len(vector)})
			if err != nil {
				return err
			}
			copy(vector, values)
		}
		return nil
	})
}
