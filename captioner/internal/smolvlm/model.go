package smolvlm

import (
	"context"
	"errors"
	"image"
	"path/filepath"
	"slices"

	"descry/captioner/internal/bpe"
	"descry/captioner/internal/raster"
	"descry/captioner/internal/siglip"
	"descry/models/onnx"
)

// Model captions pictures, and answers questions about them.
type Model struct {
	*Graphs
	Script
	// adapted is nil unless Adapt has been called.
	adapted *Model
}

// NewModel joins graphs to their tokenizer.
func NewModel(graphs *Graphs, tokenizer *bpe.Tokenizer) (*Model, error) {
	script, err := NewScript(tokenizer)
	return &Model{Graphs: graphs, Script: script}, err
}

// Adapt loads what ExportAdapted wrote into dir. Its captions may also start with the given tokens.
func (m *Model) Adapt(dir string, openings []int, options onnx.Options) (err error) {
	graphs := *m.Graphs
	if graphs.decoder, err = onnx.Open(filepath.Join(dir, adaptedFile), m.config.Text.decoderSignature(), options); err == nil {
		m.adapted = &Model{Graphs: &graphs, Script: m.Script}
		m.adapted.openings = slices.Concat(m.openings, openings)
	}
	return err
}

// Close frees the graphs.
func (m *Model) Close() error {
	if m.adapted != nil {
		return errors.Join(m.adapted.decoder.Close(), m.Graphs.Close())
	}
	return m.Graphs.Close()
}

// Encode returns a picture's tokens. It uses one tile: the checkpoint's own 17 take eight times as long.
func (g *Graphs) Encode(ctx context.Context, photo image.Image) ([]float32, error) {
	return g.See(ctx, raster.Square(photo, int(g.config.Vision.ImageSize), siglip.Scaling))
}

// Text spells out a caption.
func (m *Model) Text(tokens []int) string { return m.tokenizer.Decode(tokens) }
