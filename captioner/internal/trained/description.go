// Package trained is a captioner that Descry trained from scratch: an encoder,
// one of the two published decoders, and a vocabulary. It holds the stored
// format, the export to ONNX, and decoding.
package trained

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/natefinch/atomic"

	"descry/captioner/internal/graph"
	"descry/captioner/internal/maskedconv"
	"descry/captioner/internal/raster"
	"descry/captioner/internal/showtell"
	"descry/models"
)

// A trained model's files.
const (
	DescriptionFile = "captioner.json"
	EncoderFile     = "encoder.safetensors"
	DecoderFile     = "decoder.safetensors"
)

// Format is the version of those files.
const Format = 1

// Architecture is a kind of decoder.
type Architecture string

// The architectures.
const (
	MaskedConv  Architecture = "masked-conv"
	ShowAndTell Architecture = "show-and-tell"
)

// Design is what a user chooses about a decoder. The three switches are the masked convolution's.
type Design struct {
	Architecture Architecture `json:"architecture"`
	Width        int          `json:"width"`
	Positions    bool         `json:"positions"`
	Residuals    bool         `json:"residuals"`
	Attention    bool         `json:"attention"`
}

// Check refuses a design that cannot be built.
func (d Design) Check() error {
	const widest = 2048
	if d.Architecture != MaskedConv && d.Architecture != ShowAndTell {
		return fmt.Errorf("there is no architecture %q: use %s or %s", d.Architecture, MaskedConv, ShowAndTell)
	}
	if d.Width < 4 || d.Width > widest || d.Width%2 != 0 {
		return fmt.Errorf("the width must be an even number from 4 to %d", widest)
	}
	return nil
}

// Attends reports whether the decoder looks at parts of the picture.
func (d Design) Attends() bool { return d.Architecture == MaskedConv && d.Attention }

// Description is all about a trained model but its weights.
type Description struct {
	Format int `json:"format"`
	Design
	Encoder    string         `json:"encoder"`
	ImageSize  graph.Dim      `json:"image_size"`
	Scaling    raster.Scaling `json:"scaling"`
	Cells      graph.Dim      `json:"cells"`
	Channels   graph.Dim      `json:"channels"`
	Vocabulary Vocabulary     `json:"vocabulary"`
}

// ReadDescription reads a captioner.json.
func ReadDescription(path string) (Description, error) {
	var d Description
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &d)
	}
	switch {
	case d.Format > Format:
		err = fmt.Errorf("it %w", models.ErrNewerFormat)
	case err != nil:
	case d.Vocabulary.Size() < 1 || d.Vocabulary.Size() > maxVocabulary || min(d.ImageSize, d.Cells, d.Channels) < 1 || slices.Min(d.Scaling.Deviation[:]) <= 0:
		err = errors.New("its sizes are not those of a trained captioner")
	default:
		err = d.Check()
	}
	if err != nil {
		return Description{}, fmt.Errorf("reading %s: %w", DescriptionFile, err)
	}
	return d, nil
}

// Save writes a captioner.json.
func (d Description) Save(path string) error {
	data, err := json.MarshalIndent(d, "", " ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// Network is a decoder in layers. Reading whole sentences trains it, and advancing word by word uses it.
type Network interface {
	// EndToEnd reports whether Read wants a picture's captions in one row, or each in its own.
	EndToEnd() bool
	Read(g *graph.Graph, cells *graph.Value, in graph.Sentences) *graph.Value
	Begin(g *graph.Graph, cells *graph.Value) (memory, state *graph.Value)
	Advance(g *graph.Graph, memory, state *graph.Value, in graph.Sentences) graph.Step
}

// Network returns the decoder.
func (d Description) Network() Network {
	words, width := graph.Dim(len(d.Vocabulary)), graph.Dim(d.Width)
	if d.Architecture == ShowAndTell {
		return showtell.Decoder{Words: words, Width: width}
	}
	return maskedconv.Decoder{Words: words, Width: width, Positions: d.Positions, Residuals: d.Residuals, Attention: d.Attention}
}

// Logits turns a decoder's output into a score for each token.
func (d Description) Logits(output *graph.Value) *graph.Value {
	return output.Linear(graph.Projection{Name: "output", Out: graph.Dim(len(d.Vocabulary)), Bias: true})
}

// Parameters lists the decoder's parameters.
func (d Description) Parameters() []graph.Parameter {
	return graph.Survey(func(g *graph.Graph) {
		memory, state := d.begin(g)
		d.advance(g, memory, state)
	})
}
