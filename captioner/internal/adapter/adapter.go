// Package adapter is the stored form of a low-rank adapter, which gives a SmolVLM's captions a user's own style.
package adapter

import (
	"bytes"
	"context"
	_ "embed" // for Manual
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/natefinch/atomic"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/smolvlm"
	"descry/models"
)

// An adapter's files.
const (
	DescriptionFile = "adapter.json"
	WeightsFile     = "adapter.safetensors"
)

// Format is the version of those files.
const Format = 1

// Manual follows the base model's in an export.
//
//go:embed manual.md
var Manual string

// Description is all about an adapter but its weights.
type Description struct {
	Format int `json:"format"`
	// Base names the model that it was trained on, and Revision that model's files.
	Base     string `json:"base"`
	Revision string `json:"revision"`
	graph.Adapter
	// Openings are the tokens that its examples started with.
	Openings []int `json:"openings"`
}

// New describes an adapter that has yet to be trained.
func New(base smolvlm.Stored) Description {
	return Description{Format: Format, Base: base.Name, Revision: base.Revision(), Adapter: graph.Adapter{Rank: 8, Scale: 2}}
}

// Read reads a description.
func Read(path string) (d Description, err error) {
	const highestRank = 256
	data, err := os.ReadFile(path)
	if err != nil {
		return d, err
	}
	switch err = json.Unmarshal(data, &d); {
	case d.Format > Format:
		return d, fmt.Errorf("the adapter %w", models.ErrNewerFormat)
	case err != nil, d.Rank < 1, d.Rank > highestRank, models.CheckName(d.Base) != nil:
		return d, errors.Join(fmt.Errorf("%s does not describe an adapter", DescriptionFile), err)
	}
	return d, nil
}

// Save writes a description.
func (d Description) Save(path string) error {
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// FindBase returns the model that the adapter was trained on. On any other it would talk nonsense.
func (d Description) FindBase(store *models.Store) (smolvlm.Stored, error) {
	base, err := smolvlm.Find(store, d.Base)
	if err == nil && base.Revision() != d.Revision {
		err = fmt.Errorf("the adapter was trained on another version of the model %s", d.Base)
	}
	return base, err
}

// Stored is an adapter in a store, with its base.
type Stored struct {
	Description
	Model   smolvlm.Stored
	Weights string
}

// Open checks an installed adapter's files, and finds its base.
func Open(installed *models.Installed) (s Stored, err error) {
	paths, err := installed.Paths(DescriptionFile, WeightsFile)
	if err != nil {
		return s, err
	}
	if s.Description, err = Read(paths[0]); err == nil {
		s.Model, err = s.FindBase(installed.Store())
	}
	s.Weights = paths[1]
	return s, err
}

// Export writes the base's decoder into dir, with the adapter merged in.
func (s Stored) Export(ctx context.Context, dir string, target graph.Target) error {
	return checkpoint.With(s.Weights, func(additions *checkpoint.File) error {
		for _, parameter := range s.Model.Config.AdapterParameters(s.Adapter) {
			if err := additions.Check(parameter.Name, parameter.Shape.Ints()); err != nil {
				return err
			}
		}
		return s.Model.WithWeights(func(base graph.Weights) error {
			adapts := func(name string) bool { return additions.Shape(name) != nil }
			return s.Model.Config.ExportAdapted(ctx, dir, target, graph.Merged{Adapter: s.Adapter, Base: base, Additions: additions, Adapts: adapts})
		})
	})
}
