package train

import (
	"context"
	"errors"
	"os"
	"slices"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/features"
	"descry/captioner/internal/search"
	"descry/captioner/internal/trained"
	"descry/captioner/metrics"
	"descry/models/onnx"
)

// Result is a model's captions for some pictures, and their scores.
type Result struct {
	Scores   metrics.Scores
	Captions []Captioned

	items []metrics.Item
}

// Captioned is a picture, and what a model said of it.
type Captioned struct {
	Path    string `json:"file_name"`
	Caption string `json:"caption"`
}

// validation scores a trained decoder on cached features, many pictures at once.
type validation struct {
	model    trained.Description
	source   *features.Source
	device   onnx.Device
	beam     int
	observer Observer
}

const picturesAtOnce = 32

func (v validation) score(ctx context.Context, weights, scratch string, examples []example) (result Result, err error) {
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return Result{}, err
	}
	err = checkpoint.With(weights, func(file *checkpoint.File) error {
		_, err := v.model.ExportDecoder(ctx, scratch, file)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	decoder, err := v.model.OpenDecoder(scratch, v.model.Frozen(), onnx.Options{Device: v.device})
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, decoder.Close()) }()

	advance := counter(v.observer, Captioning, len(examples))
	for few := range slices.Chunk(examples, picturesAtOnce) {
		searches := make([]search.Search, len(few))
		for i := range searches {
			searches[i] = search.Beam(trained.Bounds(v.beam))
		}
		cells, err := v.source.Cells(ctx, picturesOf(few))
		if err == nil {
			err = decoder.Decode(ctx, cells, searches, v.beam)
		}
		if errors.Is(err, search.ErrNotANumber) {
			return Result{}, ErrNotANumber
		} else if err != nil {
			return Result{}, err
		}
		for i, one := range few {
			result.add(one.Path, v.model.Vocabulary.Text(searches[i].Sentences()[0].Tokens), one.Captions)
		}
		advance(len(few))
	}
	result.Scores, err = metrics.Score(result.items)
	return result, err
}

func (r *Result) add(path, caption string, references []string) {
	r.Captions = append(r.Captions, Captioned{path, caption})
	r.items = append(r.items, metrics.Item{Candidate: caption, References: references})
}
