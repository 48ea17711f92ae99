package train

import (
	"slices"
	"testing"
)

func TestADrawIsJudgedAgainstTheOthers(t *testing.T) {
	if got := advantages([]float64{1, 0.5, 0}); !slices.Equal(got, []float64{0.75, 0, -0.75}) {
		t.Error(got)
	}
}
