package train

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"descry/captioner"
	"descry/captioner/dataset"
	"descry/captioner/internal/features"
	"descry/captioner/metrics"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/onnx"
)

// Evaluation is a captioner to score on examples.
type Evaluation struct {
	Store    *models.Store
	Model    string
	Device   onnx.Device
	Examples []dataset.Example
	// Beam zero means the model's own.
	Beam       int
	CacheLimit int64
	Observer   Observer
}

var errNothingToScore = errors.New("none of the pictures could be opened")

// Run captions the examples, leaving out broken pictures, and scores the captions.
func (e Evaluation) Run(ctx context.Context) (result Result, err error) {
	model, encoderPath, decoderPath, err := findTrained(e.Store, e.Model)
	if errors.Is(err, errNotTrained) {
		return e.oneByOne(ctx)
	} else if err != nil {
		return Result{}, err
	}
	scratch, err := newScratch(e.Store)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	devices, err := choose(ctx, []onnx.Device{e.Device}, e.Store, scratch, e.Observer)
	if err != nil {
		return Result{}, err
	}
	source, err := features.CacheIn(e.Store.Folders()).Open(encoderPath, model.ImageSize, devices[0], filepath.Join(scratch, "encoder"))
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, source.Release()) }()
	examples, err := prepare(ctx, source, e.Examples, e.CacheLimit, e.Observer)
	if err == nil && len(examples) == 0 {
		err = errNothingToScore
	}
	if err != nil {
		return Result{}, err
	}
	judge := validation{model: model, source: source, device: devices[0], beam: cmp.Or(e.Beam, captioner.DefaultBeam), observer: e.Observer}
	return judge.score(ctx, decoderPath, scratch, examples)
}

// oneByOne scores a pretrained captioner, exactly as describing uses it.
func (e Evaluation) oneByOne(ctx context.Context) (result Result, err error) {
	model, err := captioner.Open(ctx, e.Store, captioner.Options{Model: e.Model, Device: e.Device.String()})
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, model.Close()) }()
	e.Observer.Chose(onnx.Choice{Device: onnx.Device{Provider: onnx.Provider(model.Device())}, Reason: model.DeviceReason()})

	advance := counter(e.Observer, Captioning, len(e.Examples))
	for _, one := range e.Examples {
		if photo, fault := picture.Open(one.Path); fault != nil {
			e.Observer.Skipped(dataset.Skipped{Source: one.Path, Reason: fault})
		} else if caption, err := model.Look(photo.Image).Caption(ctx, captioner.Request{Beam: e.Beam}); err != nil {
			return Result{}, err
		} else {
			result.add(one.Path, caption.Text, one.Captions)
		}
		advance(1)
	}
	if result.items == nil {
		return Result{}, errNothingToScore
	}
	result.Scores, err = metrics.Score(result.items)
	return result, err
}
