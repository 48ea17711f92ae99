package smolvlm

import (
	"context"
	"errors"
	"image"
	"slices"

	"descry/captioner/internal/bpe"
	"descry/captioner/internal/search"
	"descry/captioner/internal/siglip"
	"descry/captioner/picture"
)

// request scored better than asking for "one short sentence".
const request = "Describe this image in ten words or fewer."

// maxCaptionTokens stops a caption that would list things for ever.
const maxCaptionTokens = 40

// Model captions pictures.
type Model struct {
	*Graphs
	tokenizer     *bpe.Tokenizer
	before, after []int // the prompt, on each side of the picture tokens
	end           int
}

// NewModel joins graphs to their tokenizer.
func NewModel(graphs *Graphs, tokenizer *bpe.Tokenizer) (*Model, error) {
	var missing error
	control := func(name string) []int {
		id, err := tokenizer.Control(name)
		missing = errors.Join(missing, err)
		return []int{id}
	}
	edge, end := control("<fake_token_around_image>"), control("<end_of_utterance>")
	model := &Model{
		Graphs: graphs, tokenizer: tokenizer, end: end[0],
		before: slices.Concat(control("<|im_start|>"), tokenizer.Encode("User:"), edge, control("<global-img>")),
		after:  slices.Concat(edge, tokenizer.Encode(request), end, tokenizer.Encode("\nAssistant:")),
	}
	return model, missing
}

// Encode returns a picture's tokens. It uses one tile: the checkpoint's own 17 take eight times as long.
func (m *Model) Encode(ctx context.Context, photo image.Image) ([]float32, error) {
	return m.See(ctx, picture.Pixels(photo, int(m.config.Vision.ImageSize), siglip.Scaling))
}

// Caption returns up to width captions for a picture's tokens, best first.
func (m *Model) Caption(ctx context.Context, pictureTokens []float32, width int) ([]search.Hypothesis, error) {
	words, err := m.Embed(ctx, slices.Concat(m.before, m.after))
	if err != nil {
		return nil, err
	}
	prompt := slices.Insert(words, len(m.before)*int(m.config.Text.Width), pictureTokens...)
	return search.Run(ctx, m.Continue(prompt, maxCaptionTokens), search.Beam(search.Options{Width: width, End: m.end, MaxTokens: maxCaptionTokens}))
}

// Text spells out a caption.
func (m *Model) Text(tokens []int) string { return m.tokenizer.Decode(tokens) }
