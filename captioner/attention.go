package captioner

import (
	"context"
	"errors"
	"math"
	"slices"
)

// Glance is where a model looked as it chose one word.
type Glance struct {
	Word string
	// Shares has a row of shares for each row of a square grid over the picture. Together they come to 1.
	Shares [][]float32
}

// ErrNoAttention means that the model is not one that attends to parts of a picture.
var ErrNoAttention = errors.New("only a masked-convolution model, trained with attention, can show where it looked")

// Attends reports whether Scene.Attention works with this model.
func (c *Captioner) Attends() bool {
	model, isTrained := c.engine.Load().model.(trainedModel)
	return isTrained && model.Attends()
}

// Attention returns a glance for each word of a caption that this scene gave.
func (s *Scene) Attention(ctx context.Context, caption Caption) ([]Glance, error) {
	if !s.captioner.Attends() {
		return nil, ErrNoAttention
	}
	model, seen := s.sight.(trainedSight)
	if !seen {
		return nil, errors.New("this was not captioned as one picture, so there is nothing to show")
	}
	shares, err := model.Attention(ctx, model.cells, caption.tokens)
	if err != nil {
		return nil, err
	}
	glances, side := make([]Glance, len(shares)), int(math.Sqrt(float64(model.Cells)))
	for i, word := range model.Vocabulary.Words(caption.tokens) {
		glances[i] = Glance{word, slices.Collect(slices.Chunk(shares[i], side))}
	}
	return glances, nil
}
