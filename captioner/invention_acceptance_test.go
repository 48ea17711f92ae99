//go:build acceptance

package captioner

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"descry/captioner/internal/check"
	"descry/captioner/picture"
	"descry/models/modelstest"
)

// labelled is a photo, and the kinds of object that COCO says are in it.
type labelled struct {
	*Scene
	kinds []string
}

// outcome is how one caption did.
type outcome struct {
	check.Verdict
	invents  bool
	recalled int
}

func judge(t *testing.T, photos []labelled, caption func(*Scene) check.Verdict) []outcome {
	t.Helper()
	outcomes, texts := make([]outcome, len(photos)), make([]string, len(photos))
	for i, photo := range photos {
		outcomes[i].Verdict = caption(photo.Scene)
		texts[i] = outcomes[i].Text
	}
	data, err := json.Marshal(texts)
	modelstest.Must(t, err)
	file := modelstest.Write(t, filepath.Join(t.TempDir(), "captions.json"), string(data))
	for i, named := range modelstest.Peer[[][]string](t, "named_objects.py", modelstest.Shared(t, "..", "tools"), file) {
		outcomes[i].recalled = tally(named, func(kind string) bool { return slices.Contains(photos[i].kinds, kind) })
		outcomes[i].invents = outcomes[i].recalled < len(named)
	}
	return outcomes
}

func tally[T any](all []T, counts func(T) bool) int {
	return len(all) - len(slices.DeleteFunc(slices.Clone(all), counts))
}

func totals(outcomes []outcome) (invented, recalled int) {
	for _, one := range outcomes {
		recalled += one.recalled
	}
	return tally(outcomes, func(one outcome) bool { return one.invents }), recalled
}

// bothWays gives each half of some results, with the other as the one to choose on.
func bothWays(count int) [2][2][2]int {
	first, second := [2]int{0, count / 2}, [2]int{count / 2, count}
	return [2][2][2]int{{first, second}, {second, first}}
}

func part[T any](all []T, span [2]int) []T { return all[span[0]:span[1]] }

func TestAcceptanceOfInventionAndAnswers(t *testing.T) {
	var objects map[string][]string
	modelstest.Must(t, json.Unmarshal([]byte(modelstest.Read(t, modelstest.Shared(t, "coco-objects", "objects.json"))), &objects))
	model := open(t)
	var photos []labelled
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		photo, err := picture.Open(modelstest.Shared(t, "coco-objects", "images", name))
		modelstest.Must(t, err)
		photos = append(photos, labelled{model.Look(photo.Image), objects[name]})
	}
	checked := func(keep float64) []outcome {
		return judge(t, photos, func(scene *Scene) check.Verdict {
			rules := check.Standard()
			rules.Keep = keep
			drafts, draftErr := scene.draft(t.Context(), Request{})
			best, _, err := rules.Choose(texts(drafts), 0, scene.witness(t.Context()))
			modelstest.Must(t, draftErr, err)
			return best
		})
	}
	plain := judge(t, photos, func(scene *Scene) check.Verdict {
		caption, err := scene.Caption(t.Context(), Request{Beam: 1, Unchecked: true})
		modelstest.Must(t, err)
		return check.Verdict{Text: caption.Text}
	})
	t.Run("invention", func(t *testing.T) { checkInvention(t, plain, checked) })
	t.Run("warnings", func(t *testing.T) { checkWarnings(t, checked(check.Standard().Keep)) })
	t.Run("answers", func(t *testing.T) { checkAnswers(t, photos) })
}

func checkInvention(t *testing.T, plain []outcome, checked func(keep float64) []outcome) {
	t.Helper()
	keeps, results := []float64{0.5, 0.7, 0.8, 0.9, 0.95}, map[float64][]outcome{}
	for _, keep := range keeps {
		results[keep] = checked(keep)
	}
	for _, halves := range bothWays(len(plain)) {
		keep := slices.MinFunc(keeps, func(a, b float64) int {
			aInvented, aRecalled := totals(part(results[a], halves[0]))
			bInvented, bRecalled := totals(part(results[b], halves[0]))
			return cmp.Or(aInvented-bInvented, bRecalled-aRecalled)
		})
		invented, recalled := totals(part(results[keep], halves[1]))
		wasInvented, wasRecalled := totals(part(plain, halves[1]))
		t.Logf("photos %v choose %v; on the others %d invent, down from %d, and %d kinds are named, of %d", halves[0], keep, invented, wasInvented, recalled, wasRecalled)
	}
	standard := checked(check.Standard().Keep)
	for _, one := range standard {
		if one.invents {
			t.Logf("flagged: %s", one.Text)
		}
	}
	invented, recalled := totals(standard)
	wasInvented, wasRecalled := totals(plain)
	if t.Logf("as shipped: %d invent, down from %d, and %d kinds are named, of %d", invented, wasInvented, recalled, wasRecalled); 5*invented > 3*wasInvented || 10*recalled < 9*wasRecalled {
		t.Error("the target is two fifths fewer, with nine tenths of the recall")
	}
}

func checkWarnings(t *testing.T, outcomes []outcome) {
	t.Helper()
	split := func(some []outcome, sure float64) (warned, warnedWrong, othersWrong int) {
		below := slices.DeleteFunc(slices.Clone(some), func(one outcome) bool { return one.Confidence >= sure })
		warnedWrong, _ = totals(below)
		wrong, _ := totals(some)
		return len(below), warnedWrong, wrong - warnedWrong
	}
	for _, halves := range bothWays(len(outcomes)) {
		ranked := slices.SortedFunc(slices.Values(part(outcomes, halves[0])), func(a, b outcome) int { return cmp.Compare(a.Confidence, b.Confidence) })
		sure := ranked[len(ranked)/8].Confidence
		warned, warnedWrong, othersWrong := split(part(outcomes, halves[1]), sure)
		t.Logf("photos %v choose %.3f; of the others %d are warned of, and %d of those invent, as do %d of the rest", halves[0], sure, warned, warnedWrong, othersWrong)
	}
	warned, warnedWrong, othersWrong := split(outcomes, check.Standard().Sure)
	t.Logf("as shipped: %d are warned of, and %d of those invent, as do %d of the rest", warned, warnedWrong, othersWrong)
	if 20*warned < len(outcomes) || 5*warned > len(outcomes) || warnedWrong*(len(outcomes)-warned) < 2*othersWrong*warned {
		t.Error("the target is 5% to 20%, twice as often wrong")
	}
}

// checkAnswers asks of each photo about two kinds that are in it, any that is not, and one that is not but goes with the scene.
func checkAnswers(t *testing.T, photos []labelled) {
	t.Helper()
	type asked struct {
		present bool
		chance  float64
	}
	var all []asked
	random := rand.New(rand.NewPCG(1, 1))
	for _, photo := range photos {
		var absent, companions []string
		for _, other := range photos {
			lacked := slices.DeleteFunc(slices.Clone(other.kinds), func(kind string) bool { return slices.Contains(photo.kinds, kind) })
			if absent = append(absent, lacked...); len(lacked) < len(other.kinds) {
				companions = append(companions, lacked...)
			}
		}
		for i, kinds := range [][]string{photo.kinds, photo.kinds, slices.Compact(slices.Sorted(slices.Values(absent))), companions} {
			if len(kinds) > 0 {
				chance, err := photo.assent(t.Context(), "Is there a "+kinds[random.IntN(len(kinds))]+"?")
				modelstest.Must(t, err)
				all = append(all, asked{i < 2, chance})
			}
		}
	}
	errors := func(some []asked, no, yes float64) (missed, invented int) {
		return tally(some, func(a asked) bool { return a.present && a.chance <= no }),
			tally(some, func(a asked) bool { return !a.present && a.chance >= yes })
	}
	for _, halves := range bothWays(len(all)) {
		middle := slices.MinFunc([]float64{0.3, 0.4, 0.5, 0.6, 0.7}, func(a, b float64) int {
			aMissed, aInvented := errors(part(all, halves[0]), a, a)
			bMissed, bInvented := errors(part(all, halves[0]), b, b)
			return aMissed + aInvented - bMissed - bInvented
		})
		missed, invented := errors(part(all, halves[1]), middle, middle)
		t.Logf("questions %v choose %v; of the others %d get a wrong no, and %d a wrong yes", halves[0], middle, missed, invented)
	}
	no, yes := check.Standard().No, check.Standard().Yes
	missed, invented := errors(all, no, yes)
	undecided := tally(all, func(a asked) bool { return a.chance > no && a.chance < yes })
	t.Logf("as shipped: of %d, with %d present, %d get a wrong no, %d a wrong yes, and %d no answer", len(all), tally(all, func(a asked) bool { return a.present }), missed, invented, undecided)
	if 100*(missed+invented+undecided) > 15*len(all) {
		t.Error("the target is 85% right")
	}
}
