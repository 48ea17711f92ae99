package metrics

import "math"

// bleuCounts gathers what corpus BLEU (Papineni et al., 2002) is made from.
type bleuCounts struct {
	candidateLength, referenceLength int
	matched, proposed                [maxOrder]int
}

func (b *bleuCounts) add(candidate []string, references [][]string) {
	b.candidateLength += len(candidate)
	b.referenceLength += closestLength(len(candidate), references)
	for n := range maxOrder {
		allowed := make(map[string]int)
		for _, reference := range references {
			for _, gram := range countNgrams(reference, n+1) {
				allowed[gram.text] = max(allowed[gram.text], gram.count)
			}
		}
		for _, gram := range countNgrams(candidate, n+1) {
			b.proposed[n] += gram.count
			b.matched[n] += min(gram.count, allowed[gram.text])
		}
	}
}

// score is BLEU over runs of 1 to order words.
func (b *bleuCounts) score(order int) float64 {
	// coco-caption adds these to every fraction in place of testing for zero.
	ratio := func(above, below int) float64 { return (float64(above) + 1e-15) / (float64(below) + 1e-9) }

	precision := 1.0
	for n := range order {
		precision *= ratio(b.matched[n], b.proposed[n])
	}
	brevity := min(1, math.Exp(1-1/ratio(b.candidateLength, b.referenceLength)))
	return brevity * math.Pow(precision, 1/float64(order))
}

// closestLength is the reference length nearest to length, the shorter on a tie.
func closestLength(length int, references [][]string) int {
	closest := len(references[0])
	for _, reference := range references[1:] {
		gap, bestGap := distance(len(reference), length), distance(closest, length)
		if gap < bestGap || gap == bestGap && len(reference) < closest {
			closest = len(reference)
		}
	}
	return closest
}

func distance(a, b int) int { return max(a-b, b-a) }
