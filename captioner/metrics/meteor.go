package metrics

import (
	"math"
	"slices"

	"github.com/kljensen/snowball/english"
)

// METEOR 1.5's parameters for English (Denkowski and Lavie, 2014).
const (
	meteorAlpha = 0.85 // recall against precision
	meteorBeta  = 0.2  // the shape of the penalty on word order
	meteorGamma = 0.6  // the size of that penalty
	meteorDelta = 0.75 // content words against function words
)

// matchKind is the way in which two words agree.
type matchKind int

const (
	exactMatch matchKind = iota
	stemMatch
	synonymMatch
)

var matchWeights = [...]float64{exactMatch: 1, stemMatch: 0.6, synonymMatch: 0.8}

// functionWords are those that METEOR 1.5 counts as such in English.
var functionWords = wordSet(`a about after all also an and are as at be been but by can could first for from
	had has have he her his i if in into is it its last more new no not of on one or other out over people s
	said she so some than that the their there they this time to two up was we were what when which who will
	with would year years you 's 't -lrb- -rrb- - -- , . : ? " ' ( ) $`)

// meteorWord is a word with all that is needed to match it.
type meteorWord struct {
	text, stem string
	synsets    []int32
	weight     float64
}

func (w *meteorWord) matches(other *meteorWord, kind matchKind) bool {
	if same := w.text == other.text; same || kind == exactMatch {
		return same && kind == exactMatch
	}
	if kind == stemMatch {
		return w.stem == other.stem
	}
	return slices.ContainsFunc(w.synsets, func(id int32) bool { return slices.Contains(other.synsets, id) })
}

// meteor compares captions, and remembers each word that it has looked up.
type meteor struct {
	thesaurus *thesaurus
	words     map[string]*meteorWord
}

func newMeteor() (*meteor, error) {
	thesaurus, err := loadThesaurus()
	if err != nil {
		return nil, err
	}
	return &meteor{thesaurus: thesaurus, words: make(map[string]*meteorWord)}, nil
}

// best gives the counts against the reference that suits the candidate most.
func (m *meteor) best(candidate []string, references [][]string) meteorCounts {
	candidateWords := m.lookUp(candidate)
	var best meteorCounts
	for i, reference := range references {
		if counts := countMeteor(candidateWords, m.lookUp(reference)); i == 0 || counts.score() > best.score() {
			best = counts
		}
	}
	return best
}

func (m *meteor) lookUp(tokens []string) []*meteorWord {
	var words []*meteorWord
	for _, text := range meteorNormalize(tokens) {
		word, known := m.words[text]
		if !known {
			word = &meteorWord{text, english.Stem(text, true), m.thesaurus.synsetsOf(text), meteorDelta}
			if functionWords[text] {
				word.weight = 1 - meteorDelta
			}
			m.words[text] = word
		}
		words = append(words, word)
	}
	return words
}

// meteorCounts are summed over a corpus before they are scored.
type meteorCounts struct {
	candidateMatched, candidateTotal float64 // weighted words
	referenceMatched, referenceTotal float64
	matches, chunks                  int
}

func countMeteor(candidate, reference []*meteorWord) meteorCounts {
	aligned := align(candidate, reference)
	counts := meteorCounts{chunks: aligned.chunks}
	for _, word := range candidate {
		counts.candidateTotal += word.weight
	}
	for _, word := range reference {
		counts.referenceTotal += word.weight
	}
	for pair := aligned.last; pair != nil; pair = pair.previous {
		counts.matches++
		counts.candidateMatched += matchWeights[pair.kind] * candidate[pair.candidate].weight
		counts.referenceMatched += matchWeights[pair.kind] * reference[pair.reference].weight
	}
	if counts.chunks == 1 && counts.matches == len(candidate) && counts.matches == len(reference) {
		counts.chunks = 0 // a whole caption in the right order pays no penalty
	}
	return counts
}

func (c *meteorCounts) add(other meteorCounts) {
	c.candidateMatched += other.candidateMatched
	c.candidateTotal += other.candidateTotal
	c.referenceMatched += other.referenceMatched
	c.referenceTotal += other.referenceTotal
	c.matches += other.matches
	c.chunks += other.chunks
}

func (c *meteorCounts) score() float64 {
	if c.matches == 0 {
		return 0
	}
	precision, recall := c.candidateMatched/c.candidateTotal, c.referenceMatched/c.referenceTotal
	mean := precision * recall / (meteorAlpha*precision + (1-meteorAlpha)*recall)
	penalty := meteorGamma * math.Pow(float64(c.chunks)/float64(c.matches), meteorBeta)
	return mean * (1 - penalty)
}
