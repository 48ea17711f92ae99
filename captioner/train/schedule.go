package train

import (
	"math"
	"slices"

	"descry/captioner/metrics"
)

// Stage is a kind of epoch.
type Stage string

// The stages, in order. Given is no training: it is the score of the model that a run goes on from.
const (
	Given        Stage = "given"
	Frozen       Stage = "frozen"
	FineTuning   Stage = "fine-tuning"
	SelfCritical Stage = "self-critical"
	// Adapting is an adapter's only stage. Its epochs have no scores.
	Adapting Stage = "adapting"
)

// Epoch is the record of one epoch, which may be unfinished.
type Epoch struct {
	Number int   `json:"number"`
	Stage  Stage `json:"stage"`
	Steps  int   `json:"steps"`
	// Loss is the mean for a token or, when self-critical, the mean CIDEr of the greedy captions.
	Loss float64 `json:"loss"`
	// Seconds leaves out validation.
	Seconds float64        `json:"seconds"`
	Scores  metrics.Scores `json:"scores"`
	// EncoderFrom is the epoch whose folder holds this one's encoder.
	EncoderFrom int `json:"encoder_from"`
}

// History is the finished epochs.
type History []Epoch

// Best returns the earliest epoch with the highest score.
func (h History) Best(by Measure) Epoch {
	best := h[0]
	for _, epoch := range h {
		if by.Of(epoch.Scores) > by.Of(best.Scores) {
			best = epoch
		}
	}
	return best
}

func (h History) in(stages ...Stage) History {
	return slices.DeleteFunc(slices.Clone(h), func(e Epoch) bool { return !slices.Contains(stages, e.Stage) })
}

// warmSteps must pass before early stopping counts: until then a small set's scores are noise.
const warmSteps = 300

// stalled reports whether a stage's last epochs have brought nothing better.
func (r Recipe) stalled(stage History) bool {
	steps := 0
	for _, epoch := range stage {
		steps += epoch.Steps
	}
	return r.Patience > 0 && steps >= warmSteps && stage[len(stage)-1].Number-stage.Best(r.Select).Number >= r.Patience
}

// epochsLeft counts the epochs still to come, if none stops early.
func (r Recipe) epochsLeft(h History) (plain, critical int) {
	plainDone, criticalDone := h.in(Frozen, FineTuning, Adapting), h.in(SelfCritical)
	if len(criticalDone) == 0 && !r.stalled(plainDone) {
		plain = max(0, r.Epochs-len(plainDone))
	}
	if !r.stalled(criticalDone) {
		critical = max(0, r.SelfCritical-len(criticalDone))
	}
	return plain, critical
}

// next returns the epoch to start, if there is one.
func (r Recipe) next(h History) (Epoch, bool) {
	plain, critical := r.epochsLeft(h)
	epoch := Epoch{Number: len(h.in(Frozen, FineTuning, SelfCritical)) + 1}
	switch {
	case plain > 0 && epoch.Number <= r.FineTuneAfter && len(h.in(FineTuning)) == 0:
		epoch.Stage = Frozen
	case plain > 0:
		epoch.Stage, epoch.EncoderFrom = FineTuning, epoch.Number
	case critical > 0:
		epoch.Stage, epoch.EncoderFrom = SelfCritical, h.Best(r.Select).EncoderFrom
	}
	return epoch, epoch.Stage != ""
}

// rate returns the decoder's learning rate.
func (r Recipe) rate(epoch Epoch) float64 {
	if epoch.Stage == SelfCritical {
		return r.SelfCriticalRate
	}
	return r.Rate * math.Pow(0.1, float64((epoch.Number-1)/r.DecayEvery))
}
