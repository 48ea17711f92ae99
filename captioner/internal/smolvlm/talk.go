package smolvlm

import (
	"context"
	"errors"
	"math"
	"slices"

	"descry/captioner/internal/search"
)

// request scored better than asking for "one short sentence".
const request = "Describe this image in ten words or fewer."

// maxCaptionTokens stops a caption that would list things for ever.
const maxCaptionTokens = 40

// Talk is questions about one picture. Each is asked afresh, on the picture's cache. It is not safe for concurrent use.
type Talk struct {
	model   *Model
	opening *Opening
}

// Show starts a talk about a picture's tokens.
func (m *Model) Show(ctx context.Context, pictureTokens []float32) (*Talk, error) {
	words, err := m.Embed(ctx, slices.Concat(m.before, m.after))
	if err != nil {
		return nil, err
	}
	return &Talk{m, &Opening{embeddings: slices.Insert(words, len(m.before)*int(m.config.Text.Width), pictureTokens...)}}, nil
}

// Adapted returns the talk that an adapter writes captions in, or this one if there is none.
// An adapter starts after the picture, so the two share its cache.
func (t *Talk) Adapted(ctx context.Context) (_ *Talk, err error) {
	if t.model.adapted == nil {
		return t, nil
	}
	if t.opening.cache == nil {
		reading := t.model.continueFrom(t.opening, nil, 0)
		defer reading.Free()
		_, err = reading.Start(ctx)
	}
	return &Talk{t.model.adapted, t.opening}, err
}

// Caption returns up to width captions, best first.
func (t *Talk) Caption(ctx context.Context, width int) ([]search.Hypothesis, error) {
	return t.Reply(ctx, request, width, maxCaptionTokens)
}

// Sentence is Caption, held to one sentence that starts by naming something.
// Left free, the model may open with "In this image" and a vague list, or copy out a sign.
func (t *Talk) Sentence(ctx context.Context, width int) ([]search.Hypothesis, error) {
	const mostTokens, grace = 24, 6 // The steps that wait for a long rival take most of a beam's time.
	decoder, err := t.ask(ctx, request, mostTokens)
	if err != nil {
		return nil, err
	}
	defer decoder.Free()
	return search.Run(ctx, oneSentence{decoder, t.model}, search.Beam(search.Options{Width: width, End: t.model.end, MaxTokens: mostTokens, Grace: grace}))
}

type oneSentence struct {
	search.Decoder
	model *Model
}

var forbidden = float32(math.Inf(-1))

func (o oneSentence) Start(ctx context.Context) ([]float32, error) {
	logits, err := o.Decoder.Start(ctx)
	for token := range logits {
		if !slices.Contains(o.model.openings, token) {
			logits[token] = forbidden
		}
	}
	return logits, err
}

// Step makes a full stop the end.
func (o oneSentence) Step(ctx context.Context, parents, tokens []int) ([][]float32, error) {
	rows, err := o.Decoder.Step(ctx, parents, tokens)
	for _, logits := range rows {
		end, stop := &logits[o.model.end], &logits[o.model.stop]
		*end, *stop = max(*end, *stop), forbidden
	}
	return rows, err
}

// Reply returns up to width answers, best first.
func (t *Talk) Reply(ctx context.Context, question string, width, maxTokens int) ([]search.Hypothesis, error) {
	decoder, err := t.ask(ctx, question, maxTokens)
	if err != nil {
		return nil, err
	}
	defer decoder.Free()
	return search.Run(ctx, decoder, search.Beam(search.Options{Width: width, End: t.model.end, MaxTokens: maxTokens}))
}

// Assent returns the chance that the answer starts with yes, given that it starts with yes or no.
// Questions go one at a time: the runtime's cached attention takes several rows or several new tokens, but not both.
func (t *Talk) Assent(ctx context.Context, question string) (float64, error) {
	decoder, err := t.ask(ctx, question, 0)
	if err != nil {
		return 0, err
	}
	defer decoder.Free()
	logits, err := decoder.Start(ctx)
	if err != nil {
		return 0, err
	}
	weight := func(tokens []int) (sum float64) {
		for _, token := range tokens {
			sum += math.Exp(float64(logits[token]))
		}
		return sum
	}
	yes := weight(t.model.yes)
	if chance := yes / (yes + weight(t.model.no)); !math.IsNaN(chance) {
		return chance, nil
	}
	return 0, search.ErrNotANumber
}

func (t *Talk) ask(ctx context.Context, question string, maxTokens int) (*Decoding, error) {
	m := t.model
	tokens := m.question(question)
	if len(t.opening.embeddings)/int(m.config.Text.Width)+len(tokens)+maxTokens > maxPositions {
		return nil, errors.New("the question is too long")
	}
	prompt, err := m.Embed(ctx, tokens)
	return m.continueFrom(t.opening, prompt, maxTokens), err
}
