package metrics

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"descry/captioner/internal/textfile"
	"descry/models/modelstest"
)

// checkScores allows METEOR its own margin, for the paraphrases it lacks.
func checkScores(t *testing.T, got, want Scores, margin, meteorMargin float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, margin), cmpopts.IgnoreFields(Scores{}, "METEOR")); diff != "" {
		t.Errorf("scores (-want +got):\n%s", diff)
	}
	if math.Abs(got.METEOR-want.METEOR) > meteorMargin {
		t.Errorf("METEOR = %v, want %v within %v", got.METEOR, want.METEOR, meteorMargin)
	}
}

func TestPublishedScores(t *testing.T) {
	folder := modelstest.Shared(t, "metric-oracle")
	items, err := ReadItems(filepath.Join(folder, "candidates.json"), filepath.Join(folder, "references.json"))
	if err != nil {
		t.Fatal(err)
	}
	want := Scores{1000, 0.5793996, 0.4043913, 0.2785364, 0.1908290, 0.1952547, 0.3962527, 0.5997905}
	got, err := Score(items)
	if err != nil {
		t.Fatal(err)
	}
	checkScores(t, got, want, 1e-7, 0.01)
}

func TestRawCOCOCaptionsScoreAsInPycocoevalcap(t *testing.T) {
	file, err := readCaptionFile(filepath.Join(modelstest.Shared(t, "coco"), "captions.json"))
	if err != nil {
		t.Fatal(err)
	}
	var items []Item
	position := make(map[textfile.ID]int)
	for _, entry := range file.annotations {
		if i, seen := position[entry.ImageID]; seen {
			items[i].References = append(items[i].References, *entry.Caption)
			continue
		}
		position[entry.ImageID] = len(items)
		items = append(items, Item{Candidate: *entry.Caption})
	}
	got, err := Score(items)
	if err != nil {
		t.Fatal(err)
	}
	checkScores(t, got, Scores{100, 0.6720841, 0.4685387, 0.3255798, 0.2225242, 0.2481222, 0.4752812, 1.0118969}, 1e-7, 0.012)
}

func TestScoresWorkedOutFromTheFormulas(t *testing.T) {
	got, err := Score([]Item{{"The cat sat on the mat.", []string{"the cat sat on a red mat"}}})
	if err != nil {
		t.Fatal(err)
	}
	brevity := math.Exp(1 - 7.0/6)
	precision, recall := 2.75/3, 2.75/3.75 // three content words and two function words match
	checkScores(t, got, Scores{
		Images: 1,
		BLEU1:  brevity * 5 / 6,
		BLEU2:  brevity * math.Sqrt(5.0/6*3/5),
		BLEU3:  brevity * math.Cbrt(5.0/6*3/5*2/4),
		BLEU4:  brevity * math.Pow(5.0/6*3/5*2/4*1/3, 0.25),
		METEOR: precision * recall / (0.85*precision + 0.15*recall) * (1 - 0.6*math.Pow(2.0/5, 0.2)),
		ROUGEL: 2.44 * 5 / 6 * 5 / 7 / (5.0/7 + 1.44*5/6),
	}, 1e-8, 1e-8)
}

func TestMeteorWeighsEachKindOfMatch(t *testing.T) {
	for _, test := range []struct {
		candidate, reference string
		want                 float64
	}{
		{"sofa", "sofa", 1},
		{"selfies", "selfie", 0.6},
		{"skateboarding", "skateboarded", 0}, // as in 1.5, a match of two kinds is a choice, and is not worth a chunk
		{"sofa", "couch", 0.8},
		{"sofas", "couch", 0.8},
		{"geese", "goose", 0.8},
		{"snow-covered", "snow covered", 1},
		{"sofa", "goose", 0},
		{"", "goose", 0},
	} {
		got, err := Score([]Item{{test.candidate, []string{test.reference}}})
		if err != nil || math.Abs(got.METEOR-test.want) > 1e-9 {
			t.Errorf("METEOR of %q against %q = %v, %v; want %v", test.candidate, test.reference, got.METEOR, err, test.want)
		}
	}
}

func TestScoreRefusesWhatItCannotJudge(t *testing.T) {
	for want, items := range map[string][]Item{
		"no captions":                   nil,
		`2, "a cat", has no references`: {{"a dog", []string{"a dog"}}, {"a cat", nil}},
	} {
		if _, err := Score(items); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}
