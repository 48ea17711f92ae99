package smolvlm

import (
	"context"
	"fmt"

	"descry/captioner/internal/bpe"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/models"
)

// The model's files.
const (
	ConfigFile    = "config.json"
	TokenizerFile = "tokenizer.json"
	WeightsFile   = "model.safetensors"
)

// Stored is a SmolVLM in a store.
type Stored struct {
	*models.Installed
	Config Config
}

// Find looks one up, and reads its sizes.
func Find(store *models.Store, name string) (Stored, error) {
	installed, err := store.Find(name)
	if err != nil {
		return Stored{}, err
	}
	if installed.Role != models.Captioner || !installed.Has(ConfigFile) {
		return Stored{}, fmt.Errorf("the model %s is not a SmolVLM, so it cannot have an adapter", name)
	}
	path, err := installed.Path(ConfigFile)
	if err != nil {
		return Stored{}, err
	}
	config, err := ReadConfig(path)
	return Stored{installed, config}, err
}

// Script reads the tokenizer.
func (s Stored) Script() (Script, error) {
	path, err := s.Path(TokenizerFile)
	if err != nil {
		return Script{}, err
	}
	tokenizer, err := bpe.Load(path)
	if err != nil {
		return Script{}, err
	}
	return NewScript(tokenizer)
}

// WithWeights opens the weights for as long as use runs.
func (s Stored) WithWeights(use func(graph.Weights) error) error {
	path, err := s.Path(WeightsFile)
	if err != nil {
		return err
	}
	return checkpoint.With(path, func(file *checkpoint.File) error { return use(file) })
}

// Exported returns the folder of the model's export, which it makes if need be.
func (s Stored) Exported(ctx context.Context, target graph.Target) (string, error) {
	return s.Store().Derive(ctx, models.Key{Source: s.Installed, Target: string(target), Version: ExportVersion}, s.Size(), func(dir string) error {
		return s.WithWeights(func(weights graph.Weights) error { return s.Config.Export(ctx, dir, target, weights) })
	})
}
