package trained

import (
	"context"
	"errors"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"descry/captioner/internal/search"
	"descry/models/onnx"
)

// Decoder is an exported decoder, loaded.
type Decoder struct {
	Description
	// Weights feeds an export that takes its weights as inputs.
	Weights onnx.Tensors

	begin, step *onnx.Session
}

// OpenDecoder loads what ExportDecoder wrote into dir.
func (d Description) OpenDecoder(dir string, signatures Signatures, options onnx.Options) (*Decoder, error) {
	decoder := &Decoder{Description: d}
	var err error
	if decoder.begin, err = onnx.Open(filepath.Join(dir, beginFile), signatures.begin, options); err == nil {
		decoder.step, err = onnx.Open(filepath.Join(dir, stepFile), signatures.step, options)
	}
	if err != nil {
		return nil, errors.Join(err, decoder.Close())
	}
	return decoder, nil
}

// Close frees the graphs.
func (d *Decoder) Close() error { return errors.Join(d.begin.Close(), d.step.Close()) }

// Bounds returns the options for a search of that width.
func Bounds(width int) search.Options {
	return search.Options{Width: width, End: End, MaxTokens: MaxWords}
}

// Decode runs a search for each picture's cells, all in step, and no wider than width.
func (d *Decoder) Decode(ctx context.Context, cells []float32, searches []search.Search, width int) error {
	reading, err := d.Begin(ctx, cells)
	if err != nil {
		return err
	}
	live := slices.Repeat([]int{1}, len(searches)) // each picture's rows; the others are idle
	parents, words := make([]int, len(searches)), slices.Repeat([]int{Start}, len(searches))
	for first := true; slices.Max(live) > 0; first = false {
		outputs, err := reading.Advance(ctx, parents, words)
		if err != nil {
			return err
		}
		logits, rows := slices.Collect(slices.Chunk(outputs["logits"].Floats(), len(d.Vocabulary))), len(words)/len(searches)
		parents, words = make([]int, len(searches)*width), make([]int, len(searches)*width)
		for picture, one := range searches {
			if live[picture] == 0 {
				continue
			}
			from, tokens, err := one.Advance(forbid(logits[picture*rows:][:live[picture]], first))
			if err != nil {
				return err
			}
			live[picture] = copy(words[picture*width:], tokens)
			copy(parents[picture*width:], from)
		}
	}
	return nil
}

// forbid rules out what cannot be said, and a caption of no words.
func forbid(logits [][]float32, first bool) [][]float32 {
	never := float32(math.Inf(-1))
	for _, row := range logits {
		row[Padding], row[Start], row[Unknown] = never, never, never
		if first {
			row[End] = never
		}
	}
	return logits
}

// Reading is a decoder part-way through sentences, equally many for each picture.
type Reading struct {
	decoder       *Decoder
	memory, state onnx.Tensor
	position      int32
}

// Begin starts one empty sentence for each picture's cells.
func (d *Decoder) Begin(ctx context.Context, cells []float32) (*Reading, error) {
	pictures := len(cells) / int(d.Cells*d.Channels)
	outputs, err := d.run(ctx, d.begin, onnx.Tensors{"cells": onnx.NewTensor(cells, pictures, int(d.Cells), int(d.Channels))})
	return &Reading{decoder: d, memory: outputs["memory"], state: outputs["state"]}, err
}

// Advance makes each new sentence from a parent, counted within its picture,
// and a word. It returns the step graph's outputs.
func (r *Reading) Advance(ctx context.Context, parents, words []int) (onnx.Tensors, error) {
	pictures, before, size := r.state.Shape[0], r.state.Shape[1], r.state.Shape[2]
	rows := len(words) / pictures
	state, ids := make([]float32, 0, len(words)*size), make([]int32, len(words))
	for i, parent := range parents {
		state, ids[i] = append(state, r.state.Floats()[(i/rows*before+parent)*size:][:size]...), int32(words[i])
	}
	outputs, err := r.decoder.run(ctx, r.decoder.step, onnx.Tensors{
		"memory":    r.memory,
		"state":     onnx.NewTensor(state, pictures, rows, size),
		"words":     onnx.NewTensor(ids, pictures, rows),
		"positions": onnx.NewTensor(slices.Repeat([]int32{r.position}, len(ids)), pictures, rows),
	})
	r.state, r.position = outputs["next_state"], r.position+1
	return outputs, err
}

func (d *Decoder) run(ctx context.Context, session *onnx.Session, inputs onnx.Tensors) (onnx.Tensors, error) {
	maps.Copy(inputs, d.Weights)
	return session.Run(ctx, inputs, nil)
}
