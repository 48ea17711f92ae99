// Package check keeps only what a model stands by when it is asked about each thing that it named.
package check

import (
	"slices"

	"descry/captioner/internal/phrase"
)

// Witness returns the chance that a thing is in the picture.
type Witness func(thing string) (float64, error)

// Rules are the thresholds, each from 0 to 1.
type Rules struct {
	// Keep is the chance below which a thing is not said. Below Absent it is not even offered as a guess.
	Keep, Absent float64
	// Sure is the confidence below which the listener is warned.
	Sure float64
	// Yes and No are the chances above and below which a question gets that answer.
	Yes, No float64
}

// Standard returns the thresholds that docs/figures.md measures.
func Standard() Rules { return Rules{Keep: 0.8, Absent: 0.3, Sure: 0.47, Yes: 0.7, No: 0.65} }

// Draft is a model's own sentence.
type Draft struct {
	Text string
	// Finished is false if it was cut off. Fluency is the geometric mean of its tokens' probabilities.
	Finished bool
	Fluency  float64
}

// Verdict is a sentence after the checks. It has no text if nothing could be kept.
type Verdict struct {
	Text string
	// Confidence is the chance of the least certain thing that it names, times its fluency.
	Confidence float64
	Unsure     bool

	whole bool
}

// Choose returns the best caption, and then up to so many others. The best is the first draft that loses nothing, or else the one with most left.
func (r Rules) Choose(drafts []Draft, others int, witness Witness) (best Verdict, alternatives []string, err error) {
	var verdicts []Verdict
	for _, draft := range drafts {
		if others == 0 && slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.whole }) {
			break
		}
		verdict, err := r.prune(draft, r.Keep, witness)
		if err != nil {
			return Verdict{}, nil, err
		}
		if verdict.Text != "" {
			verdicts = append(verdicts, verdict)
		}
	}
	for i := 0; i < len(drafts) && verdicts == nil; i++ {
		if best, err = r.prune(drafts[i], r.Absent, witness); err != nil || best.Text != "" {
			best.Unsure = true
			return best, nil, err
		}
	}
	if verdicts == nil {
		return Verdict{Unsure: true}, nil, nil
	}
	best = slices.MaxFunc(verdicts, func(a, b Verdict) int { return len(a.Text) - len(b.Text) })
	if at := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.whole }); at >= 0 {
		best = verdicts[at]
	}
	for _, other := range verdicts {
		if len(alternatives) < others && other.Text != best.Text && !slices.Contains(alternatives, other.Text) {
			alternatives = append(alternatives, other.Text)
		}
	}
	return best, alternatives, nil
}

// mostWords is about as long as a brief caption should be.
const mostWords = 15

// prune drops each clause of a draft's first sentence that is weakly supported. The subject needs only the given chance.
func (r Rules) prune(draft Draft, subject float64, witness Witness) (Verdict, error) {
	sentence, least, whole := phrase.Parse(phrase.Unquoted(append(phrase.Sentences(draft.Text, true), "")[0])), 1.0, true
	if !draft.Finished && len(sentence) > 1 {
		sentence = sentence[:len(sentence)-1]
	}
	sentence = sentence.Shortened().Within(mostWords)
	for i := 0; i < len(sentence); i++ {
		if sentence[i].Thing() == "" {
			continue
		}
		chance, err := witness(sentence[i].Thing())
		if err != nil {
			return Verdict{}, err
		}
		if chance >= r.Keep || i == 0 && chance >= subject {
			least = min(least, chance)
		} else if plain, coloured := sentence[i].Uncoloured(); coloured && plain.Thing() != "" {
			sentence[i], i, whole = plain, i-1, false
		} else {
			sentence, i, whole = sentence.Without(i), i-1, false
		}
	}
	if !slices.ContainsFunc(sentence, func(clause phrase.Clause) bool { return clause.Thing() != "" }) {
		return Verdict{}, nil
	}
	confidence := least * draft.Fluency
	return Verdict{Text: phrase.Finished(sentence.String()), Confidence: confidence, Unsure: confidence < r.Sure, whole: whole}, nil
}

// Supports reports whether every thing that a sentence names is likely to be there.
func (r Rules) Supports(sentence string, witness Witness) (bool, error) {
	for _, clause := range phrase.Parse(sentence) {
		if thing := clause.Thing(); thing != "" {
			if chance, err := witness(thing); err != nil || chance < r.Keep {
				return false, err
			}
		}
	}
	return true, nil
}
