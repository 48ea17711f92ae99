package search

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Sample finds Width sentences: first the greedy one, then others drawn by the model's own odds.
func Sample(options Options, random *rand.Rand) Search {
	s := &sample{Options: options, random: random, sentences: make([]Hypothesis, options.Width)}
	for sentence := range s.sentences {
		s.live = append(s.live, sentence)
	}
	return s
}

type sample struct {
	Options
	random    *rand.Rand
	sentences []Hypothesis
	live      []int // the sentence in each row
}

func (s *sample) Advance(logits [][]float32) (parents, tokens []int, err error) {
	var next []int
	for row, index := range s.live {
		parent := min(row, len(logits)-1) // all start from one row
		scores, total := logits[parent], logSumExp(logits[parent])
		if math.IsNaN(total) {
			return nil, nil, ErrNotANumber
		}
		token := slices.Index(scores, slices.Max(scores))
		if index > 0 {
			token = draw(scores, total, s.random.Float64(), token)
		}
		sentence := &s.sentences[index]
		sentence.LogProbability += float64(scores[token]) - total
		if sentence.Finished = token == s.End; sentence.Finished {
			continue
		}
		if sentence.Tokens = append(sentence.Tokens, token); len(sentence.Tokens) < s.MaxTokens {
			next, parents, tokens = append(next, index), append(parents, parent), append(tokens, token)
		}
	}
	s.live = next
	return parents, tokens, nil
}

func (s *sample) Sentences() []Hypothesis { return s.sentences }

// draw returns the token at a point from 0 to 1 of the distribution. What rounding leaves over goes to likeliest.
func draw(logits []float32, total, point float64, likeliest int) int {
	for token, logit := range logits {
		if point -= math.Exp(float64(logit) - total); point < 0 {
			return token
		}
	}
	return likeliest
}
