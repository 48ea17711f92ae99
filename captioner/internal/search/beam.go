// Package search finds the likeliest sentences of any model that gives one token at a time.
package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
)

// Decoder is a model part-way through several sentences, a row for each.
type Decoder interface {
	// Start returns the logits of the first token. The decoder then has one row.
	Start(ctx context.Context) ([]float32, error)
	// Step replaces the rows: row i becomes the old row parents[i] followed by
	// tokens[i]. It returns the logits of each new row's next token. A logit of
	// minus infinity forbids a token.
	Step(ctx context.Context, parents, tokens []int) ([][]float32, error)
}

// Options bounds a search.
type Options struct {
	// Width is how many sentences are kept at each step. One is greedy search.
	Width int
	// End is the token that finishes a sentence.
	End int
	// MaxTokens is the length at which a sentence is cut off.
	MaxTokens int
	// Grace, if not zero, is how many tokens longer than the first to finish a sentence may get.
	Grace int
}

// Hypothesis is one sentence.
type Hypothesis struct {
	// Tokens leaves out the end token.
	Tokens []int
	// LogProbability includes the end token's, if Finished.
	LogProbability float64
	// Finished is false for a sentence that was cut off.
	Finished bool
}

// MeanLogProbability is the score for each token, which does not favour short sentences.
func (h Hypothesis) MeanLogProbability() float64 {
	count := len(h.Tokens)
	if h.Finished {
		count++
	}
	return h.LogProbability / float64(count)
}

// ErrNotANumber means that the model's arithmetic has failed, so that any sentence would be invented.
var ErrNotANumber = errors.New("the model gave scores that are not numbers")

// Search picks one picture's tokens, step by step.
type Search interface {
	// Advance takes the logits of each row, of which there is one at first. It
	// returns the next rows, as Decoder.Step takes them, and none at the end.
	Advance(logits [][]float32) (parents, tokens []int, err error)
	// Sentences returns what was found.
	Sentences() []Hypothesis
}

// Run drives a search to its end.
func Run(ctx context.Context, decoder Decoder, search Search) ([]Hypothesis, error) {
	first, err := decoder.Start(ctx)
	for logits := [][]float32{first}; err == nil; {
		var parents, tokens []int
		if parents, tokens, err = search.Advance(logits); err != nil {
			break
		}
		if len(tokens) == 0 {
			return search.Sentences(), nil
		}
		logits, err = decoder.Step(ctx, parents, tokens)
	}
	return nil, err
}

// Beam finds up to Width sentences, best first. Those that were cut off come
// last. The beam narrows by one for each sentence that finishes.
func Beam(options Options) Search { return &beam{Options: options, live: []Hypothesis{{}}} }

type beam struct {
	Options
	live, finished []Hypothesis
}

func (b *beam) Advance(logits [][]float32) (parents, tokens []int, err error) {
	best, err := bestExtensions(b.live, logits, b.Width-len(b.finished))
	if err != nil {
		return nil, nil, err
	}
	limit := b.MaxTokens
	if b.Grace > 0 && len(b.finished) > 0 {
		limit = min(limit, len(b.finished[0].Tokens)+b.Grace)
	}
	var next []Hypothesis
	for _, e := range best {
		sentence := Hypothesis{Tokens: b.live[e.parent].Tokens, LogProbability: e.logProbability, Finished: e.token == b.End}
		if sentence.Finished {
			b.finished = append(b.finished, sentence)
			continue
		}
		sentence.Tokens = append(slices.Clip(sentence.Tokens), e.token)
		next = append(next, sentence)
		if len(sentence.Tokens) < limit {
			parents, tokens = append(parents, e.parent), append(tokens, e.token)
		}
	}
	b.live = next
	return parents, tokens, nil
}

func (b *beam) Sentences() []Hypothesis {
	slices.SortStableFunc(b.finished, func(x, y Hypothesis) int {
		return cmp.Compare(y.MeanLogProbability(), x.MeanLogProbability())
	})
	return slices.Concat(b.finished, b.live)
}

type extension struct {
	parent, token  int
	logProbability float64
}

// bestExtensions returns the likeliest next tokens over all rows, best first.
func bestExtensions(live []Hypothesis, logits [][]float32, count int) ([]extension, error) {
	var best []extension
	floor := math.Inf(-1)
	for parent, row := range logits {
		offset := live[parent].LogProbability - logSumExp(row)
		if math.IsNaN(offset) {
			return nil, ErrNotANumber
		}
		for token, logit := range row {
			score := offset + float64(logit)
			if score <= floor {
				continue
			}
			at := len(best)
			for at > 0 && best[at-1].logProbability < score {
				at--
			}
			if best = slices.Insert(best, at, extension{parent, token, score}); len(best) >= count {
				best = best[:count]
				floor = best[count-1].logProbability
			}
		}
	}
	return best, nil
}

func logSumExp(logits []float32) float64 {
	const negligible = -20 // e to this is below float32's precision
	peak, sum := slices.Max(logits), 0.0
	for _, logit := range logits {
		if below := float64(logit - peak); below > negligible || math.IsNaN(below) {
			sum += math.Exp(below)
		}
	}
	return float64(peak) + math.Log(sum)
}
