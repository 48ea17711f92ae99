package metrics

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"descry/models/modelstest"
)

var (
	anyWords   = rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a the dog dogs sofa couch runs ran on red")), 0, 12)
	anyCaption = rapid.Map(anyWords, func(words []string) string { return strings.Join(words, " ") })
	anyItems   = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Item {
		return Item{anyCaption.Draw(t, "candidate"), rapid.SliceOfN(anyCaption, 1, 4).Draw(t, "references")}
	}), 1, 6)
)

func mustScore(t *rapid.T, items []Item) Scores {
	scores, err := Score(items)
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

func TestScoresStayInRangeAndIgnoreTheOrderOfPictures(t *testing.T) {
	modelstest.Property(t, func(t *rapid.T) {
		items := anyItems.Draw(t, "items")
		s := mustScore(t, items)
		for _, value := range []float64{s.BLEU1, s.BLEU2, s.BLEU3, s.BLEU4, s.METEOR, s.ROUGEL, s.CIDEr / 10} {
			if math.IsNaN(value) || value < 0 || value > 1+1e-9 {
				t.Fatalf("out of range: %+v", s)
			}
		}
		shuffled := mustScore(t, rapid.Permutation(items).Draw(t, "shuffled"))
		if diff := cmp.Diff(s, shuffled, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestACopyOfAReferenceIsPerfect(t *testing.T) {
	modelstest.Property(t, func(t *rapid.T) {
		items := anyItems.Draw(t, "items")
		for i := range items {
			items[i].References[0] += " by the old barn"
			items[i].Candidate = strings.ToUpper(items[i].References[0]) + "."
		}
		if s := mustScore(t, items); min(s.BLEU1, s.BLEU4, s.METEOR, s.ROUGEL) < 1-1e-6 {
			t.Fatalf("not perfect: %+v", s)
		}
	})
}

func TestCIDErGivesTheSameBitsEveryTime(t *testing.T) {
	modelstest.Property(t, func(t *rapid.T) {
		references := rapid.SliceOfN(rapid.SliceOfN(anyWords, 0, 4), 2, 6).Draw(t, "references")
		candidate := anyWords.Draw(t, "candidate")
		want := NewCIDEr(references).Score(0, candidate)

		shared, got := NewCIDEr(references), make([]float64, 4)
		var workers sync.WaitGroup
		for i := range got {
			workers.Go(func() { got[i] = shared.Score(0, candidate) })
		}
		workers.Wait()
		if !slices.Equal(got, slices.Repeat([]float64{want}, len(got))) {
			t.Fatalf("scores = %v, want %v", got, want)
		}
	})
}

func TestAnyTextGivesCleanTokens(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[aAnts1 .,'"()/&-]{0,20}`))
	modelstest.Property(t, func(t *rapid.T) {
		for _, token := range Tokenize(text.Draw(t, "caption")) {
			if token == "" || dropped[token] || token != strings.ToLower(token) || strings.ContainsFunc(token, unicode.IsSpace) {
				t.Fatalf("token %q", token)
			}
		}
	})
}

func BenchmarkCIDErScore(b *testing.B) {
	words := Tokenize("a brown dog runs across the wet grass with a red ball in its mouth")
	cider := NewCIDEr([][][]string{{words, words[1:], words[2:], words[3:], words[:9]}, {{"a", "cat"}}})
	for b.Loop() {
		cider.Score(0, words[:12])
	}
}
