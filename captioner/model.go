package captioner

import (
	"context"
	"image"

	"descry/captioner/internal/search"
	"descry/captioner/internal/smolvlm"
	"descry/captioner/internal/trained"
)

// model is any network that turns a picture into sentences.
type model interface {
	look(ctx context.Context, photo image.Image) (sight, error)
	Text(tokens []int) string
	Close() error
}

// sight is a picture that a model has encoded.
type sight interface {
	Caption(ctx context.Context, width int) ([]search.Hypothesis, error)
}

// chattyModel answers questions too: its sight is a *smolvlm.Talk.
type chattyModel struct{ *smolvlm.Model }

func (m chattyModel) look(ctx context.Context, photo image.Image) (sight, error) {
	tokens, err := m.Encode(ctx, photo)
	if err != nil {
		return nil, err
	}
	return m.Show(ctx, tokens)
}

// trainedModel knows only captions.
type trainedModel struct{ *trained.Model }

func (m trainedModel) look(ctx context.Context, photo image.Image) (sight, error) {
	cells, err := m.Encode(ctx, photo)
	return trainedSight{m.Model, cells}, err
}

type trainedSight struct {
	*trained.Model
	cells []float32
}

func (s trainedSight) Caption(ctx context.Context, width int) ([]search.Hypothesis, error) {
	return s.Model.Caption(ctx, s.cells, width)
}
