package metrics

// rougeBeta is how much more recall counts than precision in coco-caption.
const rougeBeta = 1.2

// rougeL is the F-measure of the longest common subsequence (Lin, 2004). The
// best precision and the best recall may come from different references.
func rougeL(candidate []string, references [][]string) float64 {
	var precision, recall float64
	for _, reference := range references {
		if common := float64(commonSubsequence(candidate, reference)); common > 0 {
			precision = max(precision, common/float64(len(candidate)))
			recall = max(recall, common/float64(len(reference)))
		}
	}
	if precision == 0 {
		return 0
	}
	return (1 + rougeBeta*rougeBeta) * precision * recall / (recall + rougeBeta*rougeBeta*precision)
}

// commonSubsequence is the most words that a and b share in the same order.
func commonSubsequence(a, b []string) int {
	previous, current := make([]int, len(b)+1), make([]int, len(b)+1)
	for _, word := range a {
		for j, other := range b {
			if word == other {
				current[j+1] = previous[j] + 1
			} else {
				current[j+1] = max(previous[j+1], current[j])
			}
		}
		previous, current = current, previous
	}
	return previous[len(b)]
}
