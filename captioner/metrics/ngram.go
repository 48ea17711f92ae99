package metrics

import "strings"

// maxOrder is the longest run of words that BLEU and CIDEr compare.
const maxOrder = 4

// ngram is a run of words, joined by spaces, and how often a caption has it.
type ngram struct {
	text  string
	count int
}

// countNgrams lists a caption's distinct runs of order words. They come in
// order of appearance, so that sums over them round alike on every run and a
// resumed training gets the same rewards.
func countNgrams(words []string, order int) []ngram {
	var ngrams []ngram
	position := make(map[string]int)
	for start := 0; start+order <= len(words); start++ {
		text := strings.Join(words[start:start+order], " ")
		if _, seen := position[text]; !seen {
			position[text] = len(ngrams)
			ngrams = append(ngrams, ngram{text: text})
		}
		ngrams[position[text]].count++
	}
	return ngrams
}
