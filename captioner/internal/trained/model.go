package trained

import (
	"context"
	"errors"
	"image"

	"descry/captioner/internal/encoder"
	"descry/captioner/internal/search"
	"descry/models/onnx"
)

// Model captions pictures.
type Model struct {
	*Decoder
	eye *encoder.Eye
}

// Open loads what Export wrote into dir.
func (d Description) Open(dir string, options onnx.Options) (*Model, error) {
	decoder, err := d.OpenDecoder(dir, d.Frozen(), options)
	if err != nil {
		return nil, err
	}
	eye, err := encoder.OpenEye(dir, d.ImageSize, d.Scaling, options)
	if err != nil {
		return nil, errors.Join(err, decoder.Close())
	}
	return &Model{decoder, eye}, nil
}

// Close frees the graphs.
func (m *Model) Close() error { return errors.Join(m.eye.Close(), m.Decoder.Close()) }

// Encode returns a picture's cells.
func (m *Model) Encode(ctx context.Context, photo image.Image) ([]float32, error) {
	return m.eye.Encode(ctx, photo)
}

// Caption returns up to width captions for a picture's cells, best first.
func (m *Model) Caption(ctx context.Context, cells []float32, width int) ([]search.Hypothesis, error) {
	beam := search.Beam(Bounds(width))
	err := m.Decode(ctx, cells, []search.Search{beam}, width)
	return beam.Sentences(), err
}

// Text spells out a caption.
func (m *Model) Text(tokens []int) string { return m.Vocabulary.Text(tokens) }

// Attention returns, for each token, the share of attention that each cell had, as a mean over the layers.
func (m *Model) Attention(ctx context.Context, cells []float32, tokens []int) ([][]float32, error) {
	reading, err := m.Begin(ctx, cells)
	if err != nil {
		return nil, err
	}
	shares, before := make([][]float32, len(tokens)), Start
	for i, token := range tokens {
		outputs, err := reading.Advance(ctx, []int{0}, []int{before})
		if err != nil {
			return nil, err
		}
		shares[i], before = outputs["attention"].Floats(), token
	}
	return shares, nil
}
