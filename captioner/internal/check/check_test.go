package check

import (
	"slices"
	"testing"
)

func TestChoose(t *testing.T) {
	chances := map[string]float64{"dog": 0.99, "sofa": 0.95, "ball": 0.99, "red ball": 0.2, "cat": 0.1, "fox": 0.5}
	witness := func(thing string) (float64, error) { return chances[thing], nil }
	for _, test := range []struct {
		drafts []string
		want   string
		unsure bool
	}{
		{[]string{"A dog on a sofa with a cat"}, "A dog on a sofa.", false},
		{[]string{"A dog with a red ball"}, "A dog with a ball.", false},
		{[]string{"A dog with a cat", "A dog with a ball"}, "A dog with a ball.", false},
		{[]string{"A cat on a sofa", "A fox on a sofa"}, "A fox on a sofa.", true},
		{[]string{"A cat on a sofa"}, "", true},
		{[]string{`The word "dog" on a sofa`}, "", true},
		{nil, "", true},
	} {
		var drafts []Draft
		for _, text := range test.drafts {
			drafts = append(drafts, Draft{text, true, 0.9})
		}
		if got, _, err := Standard().Choose(drafts, 0, witness); got.Text != test.want || got.Unsure != test.unsure || err != nil {
			t.Errorf("%q gives %+v, %v", test.drafts, got, err)
		}
	}
	best, others, err := Standard().Choose([]Draft{{"A dog", true, 0.3}, {"A cat", true, 0.3}, {"A ball and a cat", true, 0.3}}, 2, witness)
	if !best.Unsure || !slices.Equal(others, []string{"A ball."}) || err != nil {
		t.Errorf("a halting caption gives %+v, %q, %v", best, others, err)
	}
}
