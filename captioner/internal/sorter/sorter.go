// Package sorter tells pictures from text, by the sentence that SigLIP finds nearest.
package sorter

import (
	"context"
	"errors"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"

	"descry/captioner/internal/graph"
	"descry/captioner/internal/raster"
	"descry/captioner/internal/siglip"
	"descry/models/onnx"
)

// ExportVersion must go up with any change to the labels or the graph.
const ExportVersion = 3

const graphFile = "sorter.onnx"

var labels = slices.Concat(pictureLabels, textLabels, subjectLabels)

// Export writes the vision tower into dir, with the labels' vectors built in. The text tower is not needed after that.
func Export(ctx context.Context, dir string, target graph.Target, weights graph.Weights, tokenizer siglip.Tokenizer) error {
	var sentences []string
	for _, label := range labels {
		sentences = append(sentences, label.sentences...)
	}
	meanings, err := embed(ctx, filepath.Join(dir, "text"), weights, tokenizer, sentences)
	if err != nil {
		return err
	}
	config := siglip.Base()
	_, err = graph.Write(ctx, filepath.Join(dir, graphFile), target, weights, func(g *graph.Graph) {
		vectors := config.EmbedWindows(g, g.Input("pixels", graph.Float32, 1, 3, config.ImageSize, config.ImageSize), patchWindows)
		g.Output("vectors", vectors)
		g.Output("cosines", vectors.Slice(0, 0, 1).MatMul(graph.Constant(g, meanings, graph.Dim(len(sentences)), config.Width).Turned()))
	})
	if err != nil {
		return err
	}
	return writeTypical(ctx, dir)
}

func embed(ctx context.Context, scratch string, weights graph.Weights, tokenizer siglip.Tokenizer, sentences []string) (vectors []float32, err error) {
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return nil, err
	}
	var tower *onnx.Session
	defer func() { err = errors.Join(err, tower.Close(), os.RemoveAll(scratch)) }()
	path := filepath.Join(scratch, graphFile)
	signature, err := graph.Write(ctx, path, graph.Float, weights, func(g *graph.Graph) {
		g.Output("vector", siglip.Base().EmbedSentences(g, g.Input("ids", graph.Int64, 1, siglip.SentenceLength)))
	})
	if err == nil {
		tower, err = onnx.Open(path, signature, onnx.Options{Device: onnx.Device{Provider: onnx.CPU}})
	}
	for i := 0; i < len(sentences) && err == nil; i++ {
		var outputs onnx.Tensors
		outputs, err = tower.Run(ctx, onnx.Tensors{"ids": onnx.NewTensor(tokenizer.Encode(sentences[i]), 1, siglip.SentenceLength)}, nil)
		vectors = append(vectors, outputs["vector"].Floats()...)
	}
	return vectors, err
}

// Sorter is an export, loaded. It is safe for concurrent use.
type Sorter struct {
	*onnx.Session
	// Typical is the mean of everyday pictures' smallest windows, as a unit vector.
	Typical [Width]float32
}

// Open loads what Export wrote into dir.
func Open(dir string, options onnx.Options) (*Sorter, error) {
	typical, err := readTypical(dir)
	if err != nil {
		return nil, err
	}
	return open(dir, options, typical)
}

func open(dir string, options onnx.Options, typical [Width]float32) (*Sorter, error) {
	session, err := onnx.Open(filepath.Join(dir, graphFile), onnx.Signature{Inputs: []string{"pixels"}, Outputs: []string{"cosines", "vectors"}}, options)
	if err != nil {
		return nil, err
	}
	return &Sorter{session, typical}, nil
}

// Likeness has, for each genre, the cosine of a picture with its nearest sentence. A nil one is like no genre.
type Likeness map[Genre]float64

// Sort compares a picture with every genre. It also returns a vector for each of its Windows.
func (s *Sorter) Sort(ctx context.Context, photo image.Image) (Likeness, []float32, error) {
	size := int(siglip.Base().ImageSize)
	outputs, err := s.Run(ctx, onnx.Tensors{"pixels": onnx.NewTensor(raster.Square(photo, size, siglip.Scaling), 1, 3, size, size)}, nil)
	if err != nil {
		return nil, nil, err
	}
	likeness, cosines := Likeness{}, outputs["cosines"].Floats()
	for _, label := range labels {
		likeness[label.genre], cosines = float64(slices.Max(cosines[:len(label.sentences)])), cosines[len(label.sentences):]
	}
	return likeness, outputs["vectors"].Floats(), nil
}

// Picture returns the likeliest kind of picture, and how far it leads the next.
func (l Likeness) Picture() (Genre, float64) { return l.best(pictureLabels) }

// Text returns the likeliest kind of text, and how far it leads the next.
func (l Likeness) Text() (Genre, float64) { return l.best(textLabels) }

// TextLead is how far the likeliest kind of text leads the likeliest kind of picture.
func (l Likeness) TextLead() float64 {
	text, _ := l.Text()
	picture, _ := l.Picture()
	return l[text] - l[picture]
}

// OfPerson reports whether the picture is more like one of someone than of a pet or a belonging.
func (l Likeness) OfPerson() bool { return l[person] > max(l[pet], l[belonging]) }

// OfPet reports whether it is more like one of a pet than of a belonging.
func (l Likeness) OfPet() bool { return l[pet] > l[belonging] }

func (l Likeness) best(among []label) (genre Genre, lead float64) {
	if l == nil {
		return "", 0
	}
	first, second := math.Inf(-1), math.Inf(-1)
	for _, label := range among {
		if cosine := l[label.genre]; cosine > first {
			genre, first, second = label.genre, cosine, first
		} else {
			second = max(second, cosine)
		}
	}
	return genre, first - second
}
