package smolvlm

import (
	"errors"
	"slices"

	"descry/captioner/internal/bpe"
)

// Script is the tokens that prompts are made of.
type Script struct {
	tokenizer         *bpe.Tokenizer
	before, after     []int // a prompt's tokens on each side of the picture's
	handOver          []int // ends a question
	request           []int // asks for a caption
	end, stop         int
	yes, no, openings []int
}

// NewScript refuses a tokenizer that lacks SmolVLM's own tokens.
func NewScript(tokenizer *bpe.Tokenizer) (Script, error) {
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
	script := Script{
		tokenizer: tokenizer, end: end[0],
		before: slices.Concat(control("<|im_start|>"), tokenizer.Encode("User:"), edge, control("<global-img>")),
		after:  edge, handOver: slices.Concat(end, tokenizer.Encode("\nAssistant:")),
		stop: tokenizer.Encode(".")[0], yes: firsts(" Yes", " yes"), no: firsts(" No", " no"),
		openings: firsts(" A", " An", " Two", " Three", " Four", " Several", " Some", " Many", " People"),
	}
	script.request = script.question(request)
	return script, missing
}

// RandomScript has the lengths of the real one, for use with random weights.
func RandomScript() Script {
	return Script{before: make([]int, 5), after: make([]int, 1), request: make([]int, 15)}
}

func (s Script) question(text string) []int { return append(s.tokenizer.Encode(text), s.handOver...) }

// Answer returns the tokens with which the model would give a caption. A very long one loses its end.
func (s Script) Answer(caption string) []int {
	tokens := append(s.tokenizer.Encode(" "+caption), s.end)
	return tokens[:min(len(tokens), maxCaptionTokens)]
}
