// Package train trains an adapter or one of the two published captioners on a data set, and scores any captioner on one.
//
// It is shared by Descry's own packages, and is not public API.
package train

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"descry/captioner"
	"descry/captioner/internal/trained"
	"descry/captioner/metrics"
	"descry/models"
)

// Design is what a user chooses about a decoder.
type Design = trained.Design

// Architecture is a kind of model to train.
type Architecture = trained.Architecture

// The architectures. An adapter changes how the default captioner writes, and the others start from nothing.
const (
	Adapter     Architecture = "adapter"
	MaskedConv               = trained.MaskedConv
	ShowAndTell              = trained.ShowAndTell
)

// Measure is a score by which the best epoch is picked.
type Measure string

// The measures.
const (
	BLEU1 Measure = "bleu1"
	BLEU4 Measure = "bleu4"
	CIDEr Measure = "cider"
)

// Of returns the measure's value.
func (m Measure) Of(scores metrics.Scores) float64 {
	return map[Measure]float64{BLEU1: scores.BLEU1, BLEU4: scores.BLEU4, CIDEr: scores.CIDEr}[m]
}

// Setup is the part of a recipe that cannot change when a run is resumed.
type Setup struct {
	Design
	// Encoder is a model's name, or a folder of safetensors. ImageSize zero means its own.
	Encoder   string `json:"encoder"`
	ImageSize int    `json:"image_size"`
	// From names a trained model to go on from. Its design, encoder and vocabulary then stand. For an adapter it may name a SmolVLM.
	From string `json:"from"`
	// MinCount is how often a word must be seen. Zero means five, or fewer for a small set.
	MinCount int `json:"min_count"`
	// Batch is the captions in a step. Zero means 64, or fewer for a small set; for an adapter, those of two pictures.
	Batch int `json:"batch"`
	// EpochSteps, if not zero, ends each epoch after that many steps.
	EpochSteps int     `json:"epoch_steps"`
	Seed       uint64  `json:"seed"`
	Select     Measure `json:"select"`
	Beam       int     `json:"beam"`
}

// Recipe is how to train.
type Recipe struct {
	Setup
	// Epochs zero, for an adapter, suits the number of pictures.
	Epochs int     `json:"epochs"`
	Rate   float64 `json:"rate"`
	// DecayEvery is the epochs after which the rate falls to a tenth.
	DecayEvery int     `json:"decay_every"`
	Clip       float64 `json:"clip"`
	Dropout    float64 `json:"dropout"`
	// Average is the share of the weights' moving average that each step keeps. Zero turns it off.
	Average float64 `json:"average"`
	// Patience is the epochs with no better score that end a stage. Zero turns early stopping off.
	Patience int `json:"patience"`
	// FineTuneAfter is the epochs for which the encoder stays frozen.
	FineTuneAfter int     `json:"fine_tune_after"`
	EncoderRate   float64 `json:"encoder_rate"`
	// SelfCritical is the epochs of the last stage.
	SelfCritical     int     `json:"self_critical"`
	SelfCriticalRate float64 `json:"self_critical_rate"`
}

// DefaultRecipe is, for a published captioner, the paper's, with early stopping and weight averaging.
func DefaultRecipe(architecture Architecture) Recipe {
	if architecture == Adapter {
		recipe := DefaultRecipe(MaskedConv)
		recipe.Design, recipe.Encoder, recipe.Epochs, recipe.Rate, recipe.Clip = Design{Architecture: Adapter}, "", 0, 2e-4, 1
		recipe.Patience = 0
		return recipe
	}
	return Recipe{
		Setup: Setup{
			Design:  Design{Architecture: architecture, Width: 512, Positions: true, Residuals: true, Attention: true},
			Encoder: models.DefaultEncoder, Seed: 1, Select: BLEU1, Beam: 3,
		},
		Epochs: 30, Rate: 4e-4, DecayEvery: 10, Clip: 5, Dropout: 0.1, Average: 0.998, Patience: 3,
		FineTuneAfter: 15, EncoderRate: 1e-5, SelfCriticalRate: 2e-5,
	}
}

// MaxBatch bounds a step's memory.
const MaxBatch = 1024

// Check refuses a recipe that cannot be followed.
func (r Recipe) Check() error {
	switch {
	case r.Select != BLEU1 && r.Select != BLEU4 && r.Select != CIDEr:
		return fmt.Errorf("there is no score %q to select by: use bleu1, bleu4 or cider", r.Select)
	case min(r.Epochs, r.SelfCritical, r.ImageSize, r.MinCount, r.Batch, r.EpochSteps, r.Patience, r.FineTuneAfter) < 0:
		return errors.New("no count can be negative")
	case r.Architecture != Adapter && r.Architecture != MaskedConv && r.Architecture != ShowAndTell:
		return fmt.Errorf("there is no architecture %q: use %s, %s or %s", r.Architecture, Adapter, MaskedConv, ShowAndTell)
	case r.Epochs == 0 && r.Architecture != Adapter && (r.SelfCritical == 0 || r.From == ""):
		return errors.New("training needs at least one epoch")
	case r.Batch > MaxBatch:
		return fmt.Errorf("a batch can have at most %d captions", MaxBatch)
	case r.Beam < 1 || r.Beam > captioner.MaxBeam:
		return fmt.Errorf("the beam must be from 1 to %d", captioner.MaxBeam)
	case !positive(r.Rate, r.EncoderRate, r.SelfCriticalRate, r.Clip, float64(r.DecayEvery)):
		return errors.New("learning rates, the clip and the epochs between decays must be above zero")
	case !positive(1-r.Dropout, 1-r.Average) || min(r.Dropout, r.Average) < 0:
		return errors.New("dropout and the average must be from 0 to below 1")
	case r.Architecture == Adapter:
		return nil
	}
	return r.Design.Check()
}

// positive is false of infinity, and of what is not a number.
func positive(values ...float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !(value > 0) || math.IsInf(value, 0) })
}
