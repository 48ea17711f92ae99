package search

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"descry/models/modelstest"
)

// table is a decoder whose logits follow from each row's whole sentence.
type table struct {
	logits func(sentence []int) []float32
	rows   [][]int
}

func (d *table) Start(context.Context) ([]float32, error) {
	d.rows = [][]int{nil}
	return d.logits(nil), nil
}

func (d *table) Step(_ context.Context, parents, tokens []int) (logits [][]float32, _ error) {
	var rows [][]int
	for i, parent := range parents {
		rows = append(rows, append(slices.Clone(d.rows[parent]), tokens[i]))
		logits = append(logits, d.logits(rows[i]))
	}
	d.rows = rows
	return logits, nil
}

const end = 0

func seeded(seed uint64) *table {
	return &table{logits: func(sentence []int) []float32 {
		var path uint64
		for _, token := range sentence {
			path = 7*path + uint64(token) + 1
		}
		random, logits := rand.New(rand.NewPCG(seed, path)), make([]float32, 5)
		for i := range logits {
			logits[i] = float32(random.NormFloat64())
		}
		return logits
	}}
}

func run(t rapid.TB, decoder Decoder, search Search) []Hypothesis {
	t.Helper()
	found, err := Run(context.Background(), decoder, search)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestBeamOneIsGreedy(t *testing.T) {
	modelstest.Property(t, func(t *rapid.T) {
		model, options := seeded(rapid.Uint64().Draw(t, "seed")), Options{Width: 1, End: end, MaxTokens: 8}
		var want []int
		for len(want) < options.MaxTokens {
			logits := model.logits(want)
			token := slices.Index(logits, slices.Max(logits))
			if token == end {
				break
			}
			want = append(want, token)
		}
		for _, search := range []Search{Beam(options), Sample(options, nil)} {
			if got := run(t, model, search); len(got) != 1 || !slices.Equal(got[0].Tokens, want) {
				t.Errorf("%T found %v, want %v", search, got, want)
			}
		}
	})
}

func TestEverySentenceCarriesItsOwnProbability(t *testing.T) {
	modelstest.Property(t, func(t *rapid.T) {
		model, options := seeded(rapid.Uint64().Draw(t, "seed")), Options{Width: rapid.IntRange(2, 5).Draw(t, "width"), End: end, MaxTokens: 6}
		found := slices.Concat(run(t, model, Beam(options)), run(t, model, Sample(options, rand.New(rand.NewPCG(1, 2)))))
		if len(found) != 2*options.Width {
			t.Fatalf("%d sentences", len(found))
		}
		for _, sentence := range found {
			tokens, want := sentence.Tokens, 0.0
			if sentence.Finished {
				tokens = append(slices.Clone(tokens), end)
			}
			for i, token := range tokens {
				logits := model.logits(tokens[:i])
				want += float64(logits[token]) - logSumExp(logits)
			}
			if math.Abs(sentence.LogProbability-want) > 1e-6 {
				t.Errorf("%+v, want %v", sentence, want)
			}
		}
	})
}

func TestABeamFindsWhatGreedyMisses(t *testing.T) {
	never := float32(math.Inf(-1))
	model := &table{logits: func(sentence []int) []float32 {
		switch {
		case len(sentence) == 0:
			return []float32{never, 0.1, 0}
		case len(sentence) == 1 && sentence[0] == 1:
			return []float32{0.1, 0, 0}
		}
		return []float32{0, never, never}
	}}
	for width, want := range map[int]int{1: 1, 2: 2} {
		if got := run(t, model, Beam(Options{Width: width, End: end, MaxTokens: 5}))[0].Tokens; !slices.Equal(got, []int{want}) {
			t.Errorf("width %d found %v", width, got)
		}
	}
}

func TestTheLengthLimitStillGivesASentence(t *testing.T) {
	endless := &table{logits: func([]int) []float32 { return []float32{-50, 1, 0} }}
	if got := run(t, endless, Beam(Options{Width: 2, End: end, MaxTokens: 4}))[0]; got.Finished || !slices.Equal(got.Tokens, []int{1, 1, 1, 1}) {
		t.Errorf("found %+v", got)
	}
}

func TestBrokenArithmeticGivesNoSentence(t *testing.T) {
	broken, options := &table{logits: func([]int) []float32 { return []float32{0, float32(math.NaN())} }}, Options{Width: 1, MaxTokens: 3}
	for _, search := range []Search{Beam(options), Sample(options, nil)} {
		if _, err := Run(t.Context(), broken, search); !errors.Is(err, ErrNotANumber) {
			t.Errorf("%T: %v", search, err)
		}
	}
}

func TestDrawsFollowTheOdds(t *testing.T) {
	const draws = 4000
	odds, ones := &table{logits: func([]int) []float32 { return []float32{0, float32(math.Log(3))} }}, 0.0
	for _, sentence := range run(t, odds, Sample(Options{Width: draws, End: end, MaxTokens: 1}, rand.New(rand.NewPCG(1, 2)))) {
		ones += float64(len(sentence.Tokens))
	}
	if math.Abs(ones/draws-0.75) > 0.02 {
		t.Errorf("the likelier token's share is %v, want 0.75", ones/draws)
	}
}
