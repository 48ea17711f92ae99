package metrics

import (
	"cmp"
	"slices"
)

// alignmentBeam is how many partial alignments METEOR 1.5 keeps.
const alignmentBeam = 40

// wordPair matches a candidate word with a reference word, by position. The
// pairs of an alignment form a list, whose tail other alignments share.
type wordPair struct {
	candidate, reference int
	kind                 matchKind
	previous             *wordPair
}

// alignment pairs each word at most once. A chunk is a run of pairs that is
// unbroken in both captions.
type alignment struct {
	last                    *wordPair
	inChunk                 bool // the chunk that ends at last is not counted yet
	exact, chunks, distance int
}

// align is METEOR 1.5's beam search along the reference. It prefers the most
// exact pairs, then the fewest chunks, then the least distance; so a stem or a
// synonym is paired only where it has no rival or costs no chunk.
func align(candidate, reference []*meteorWord) alignment {
	options, rivals := possiblePairs(candidate, reference)
	beam := []alignment{{}}
	var next []alignment
	for _, pairs := range options {
		certain := len(pairs) == 1 && rivals[pairs[0].candidate] == 1
		next = next[:0]
		for _, partial := range beam {
			for _, pair := range pairs {
				if partial.uses(pair.candidate) {
					continue
				}
				// As in 1.5, the distance of a pair that is a choice falls on
				// the choices after it and not on the pair itself.
				extended := partial.with(pair)
				partial.distance += distance(pair.candidate, pair.reference)
				if certain {
					extended.distance = partial.distance
				}
				next = append(next, extended)
			}
			if !certain {
				partial.endChunk()
				next = append(next, partial)
			}
		}
		slices.SortStableFunc(next, compareAlignments)
		beam, next = next[:min(len(next), alignmentBeam)], beam
	}
	for i := range beam {
		beam[i].endChunk()
	}
	return slices.MinFunc(beam, compareAlignments)
}

// possiblePairs lists the pairs open to each reference word, and counts those
// open to each candidate word.
func possiblePairs(candidate, reference []*meteorWord) (options [][]wordPair, rivals []int) {
	kinds := []matchKind{exactMatch, stemMatch, synonymMatch}
	if slices.Equal(candidate, reference) {
		kinds = kinds[:1]
	}
	options, rivals = make([][]wordPair, len(reference)), make([]int, len(candidate))
	for _, kind := range kinds {
		for r, referenceWord := range reference {
			for c, candidateWord := range candidate {
				if candidateWord.matches(referenceWord, kind) {
					options[r] = append(options[r], wordPair{candidate: c, reference: r, kind: kind})
					rivals[c]++
				}
			}
		}
	}
	return options, rivals
}

func compareAlignments(a, b alignment) int {
	return cmp.Or(b.exact-a.exact, a.chunks-b.chunks, a.distance-b.distance)
}

func (a *alignment) uses(candidate int) bool {
	for pair := a.last; pair != nil; pair = pair.previous {
		if pair.candidate == candidate {
			return true
		}
	}
	return false
}

func (a *alignment) with(pair wordPair) alignment {
	extended := *a
	if a.inChunk && pair.candidate != a.last.candidate+1 {
		extended.chunks++
	}
	if pair.kind == exactMatch {
		extended.exact++
	}
	pair.previous = a.last
	extended.last, extended.inChunk = &pair, true
	return extended
}

func (a *alignment) endChunk() {
	if a.inChunk {
		a.chunks++
		a.inChunk = false
	}
}
