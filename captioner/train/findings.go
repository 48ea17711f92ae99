package train

import (
	"math"

	"descry/captioner/metrics"
)

// Verdict is how a new model did beside an old one.
type Verdict string

// The verdicts. Alike means that the difference could be chance.
const (
	TooFew Verdict = "too-few"
	Alike  Verdict = "alike"
	Better Verdict = "better"
	Worse  Verdict = "worse"
)

// FewestToTell is how many pictures a verdict needs.
const FewestToTell = 8

// Pair is what two models said of one picture, and what they should have.
type Pair struct {
	Path       string   `json:"file_name"`
	Old        string   `json:"old"`
	New        string   `json:"new"`
	References []string `json:"references"`
}

// Trial is two models' results on some pictures.
type Trial struct {
	Verdict Verdict `json:"verdict"`
	// Old and New are CIDEr. Wins counts the pictures on which the new model scored more, and Losses less.
	Old    float64 `json:"old_cider"`
	New    float64 `json:"new_cider"`
	Wins   int     `json:"wins"`
	Losses int     `json:"losses"`
	Pairs  []Pair  `json:"captions"`
}

// Findings are the trials on the user's own held-out pictures, and on general ones.
type Findings struct {
	Old     string `json:"old"`
	New     string `json:"new"`
	Own     Trial  `json:"own"`
	General Trial  `json:"general"`
}

// trialOf judges by a paired t-test. The threshold leaves about one chance in twenty, each way, of a false verdict.
func trialOf(all []*specimen) Trial {
	const threshold = 1.8
	trial, count := Trial{Verdict: TooFew, Pairs: []Pair{}}, float64(len(all))
	references := make([][][]string, len(all))
	for i, one := range all {
		for _, caption := range one.References {
			references[i] = append(references[i], metrics.Tokenize(caption))
		}
	}
	cider, squares := metrics.NewCIDEr(references), 0.0
	for i, one := range all {
		was, is := cider.Score(i, metrics.Tokenize(one.Old)), cider.Score(i, metrics.Tokenize(one.New))
		trial.Pairs, trial.Old, trial.New, squares = append(trial.Pairs, one.Pair), trial.Old+was/count, trial.New+is/count, squares+(is-was)*(is-was)
		if is > was {
			trial.Wins++
		} else if is < was {
			trial.Losses++
		}
	}
	gain := trial.New - trial.Old
	switch margin := threshold * math.Sqrt(max(0, squares/count-gain*gain)/(count-1)); {
	case len(all) < FewestToTell:
	case gain > margin:
		trial.Verdict = Better
	case gain < -margin:
		trial.Verdict = Worse
	default:
		trial.Verdict = Alike
	}
	return trial
}
