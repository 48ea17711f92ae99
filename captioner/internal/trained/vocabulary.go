package trained

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The tokens that are not words.
const (
	Padding = iota
	Start
	End
	Unknown
	firstWord
)

// MaxWords is the length of the longest caption.
const MaxWords = 30

// Vocabulary is each token's word.
type Vocabulary []string

// maxVocabulary bounds the memory of the two layers that have a row for each word.
const maxVocabulary = 30_000

// NewVocabulary keeps the words seen at least minCount times, commonest first.
// Zero means the paper's five, or fewer if five would lose over a twentieth of the text.
func NewVocabulary(captions [][]string, minCount int) Vocabulary {
	counts, total := map[string]int{}, 0
	for _, caption := range captions {
		for _, word := range caption {
			counts[word]++
			total++
		}
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	if minCount == 0 {
		covered := 0
		for _, word := range words {
			if minCount = min(5, counts[word]); 20*(covered+counts[word]) >= 19*total {
				break
			}
			covered += counts[word]
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return counts[word] < minCount })
	return append(Vocabulary{"<pad>", "<start>", "<end>", "<unknown>"}, words[:min(len(words), maxVocabulary)]...)
}

// Size counts the words alone.
func (v Vocabulary) Size() int { return len(v) - firstWord }

// Encoder returns a function that gives a caption's tokens, with End unless it had to be cut.
func (v Vocabulary) Encoder() func(words []string) []int {
	tokens := make(map[string]int, len(v))
	for token := firstWord; token < len(v); token++ {
		tokens[v[token]] = token
	}
	return func(words []string) (encoded []int) {
		for _, word := range words[:min(len(words), MaxWords)] {
			encoded = append(encoded, cmp.Or(tokens[word], Unknown))
		}
		if len(words) <= MaxWords {
			encoded = append(encoded, End)
		}
		return encoded
	}
}

// Words spells out tokens.
func (v Vocabulary) Words(tokens []int) []string {
	words := make([]string, len(tokens))
	for i, token := range tokens {
		words[i] = v[token]
	}
	return words
}

// rejoin undoes the splits of coco-caption's tokenizer.
var rejoin = strings.NewReplacer(" 's ", "'s ", " n't ", "n't ", " 're ", "'re ", " 'm ", "'m ", " 've ", "'ve ", " 'll ", "'ll ", " 'd ", "'d ",
	"-lrb- ", "(", " -rrb-", ")", "-lsb- ", "[", " -rsb-", "]", "-lcb- ", "{", " -rcb-", "}")

// Text writes tokens as a sentence.
func (v Vocabulary) Text(tokens []int) string {
	if len(tokens) == 0 {
		return ""
	}
	text := strings.TrimSpace(rejoin.Replace(strings.Join(v.Words(tokens), " ") + " "))
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToTitle(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
