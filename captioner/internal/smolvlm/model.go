package smolvlm

import (
	"context"
	"errors"
	"image"
	"slices"

	"descry/captioner/internal/bpe"
	"descry/captioner/internal/siglip"
	"descry/captioner/picture"
)

// Model captions pictures, and answers questions about them.
type Model struct {
	*Graphs
	tokenizer         *bpe.Tokenizer
	before, after     []int // a prompt's tokens on each side of the picture's
	handOver          []int // ends a question
	end, stop         int
	yes, no, openings []int
}

// NewModel joins graphs to their tokenizer.
func NewModel(graphs *Graphs, tokenizer *bpe.Tokenizer) (*Model, error) {
	var missing error
	control := func(name string) []int {
		id, err := tokenizer.Control(name)
		missing = errors.Join(missing, err)
		return []int{id}
	}
	firsts := func(words ...string) (tokens []int) {
		for _, word := range words {
			tokens = append(tokens, tokenizer.Encode(word)[0])
		}
		return tokens
	}
	edge, end := control("<fake_token_around_image>"), control("<end_of_utterance>")
	model := &Model{
		Graphs: graphs, tokenizer: tokenizer, end: end[0],
		before: slices.Concat(control("<|im_start|>"), tokenizer.Encode("User:"), edge, control("<global-img>")),
		after:  edge, handOver: slices.Concat(end, tokenizer.Encode("\nAssistant:")),
		stop: tokenizer.Encode(".")[0], yes: firsts(" Yes", " yes"), no: firsts(" No", " no"),
		openings: firsts(" A", " An", " Two", " Three", " Four", " Several", " Some", " Many", " People"),
	}
	return model, missing
}

// Encode returns a picture's tokens. It uses one tile: the checkpoint's own 17 take eight times as long.
func (m *Model) Encode(ctx context.Context, photo image.Image) ([]float32, error) {
	return m.See(ctx, picture.Pixels(photo, int(m.config.Vision.ImageSize), siglip.Scaling))
}

// Text spells out a caption.
func (m *Model) Text(tokens []int) string { return m.tokenizer.Decode(tokens) }
