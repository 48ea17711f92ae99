package learn

import (
	"context"
	"errors"
	"slices"
	"testing"

	"descry/captioner/internal/trained"
	"descry/models/modelstest"
	"descry/models/onnx"
)

func TestACardThatLacksMemoryTakesTheBatchInTurnsAndLearnsAsTheCPUDoes(t *testing.T) {
	cpu, card := start(t, &Learner{Model: tiny(trained.MaskedConv), Dropout: 0.2, Clip: 5, Memory: 0.9}, 1), &Learner{Model: tiny(trained.MaskedConv), Dropout: 0.2, Clip: 5, Memory: 0.9}
	startOn(t, card, modelstest.SoftwareVulkan(t))
	card.See = func(ctx context.Context, pictures []int) ([]float32, error) {
		if len(pictures) > 2 {
			return nil, &onnx.DeviceError{Err: errors.New("out of memory")}
		}
		return cpu.See(ctx, pictures)
	}
	first := slices.Clone(card.Parts[0].Weights)
	for step := range uint64(3) {
		want, wantErr := cpu.Step(t.Context(), batchOf(7, 2), step)
		got, err := card.Step(t.Context(), batchOf(7, 2), step)
		if modelstest.Must(t, wantErr, err); !near(got, want, 1e-3*want) {
			t.Errorf("the loss at step %d is %v, want %v", step, got, want)
		}
	}
	if !slices.Equal(first, card.Parts[0].Weights) {
		t.Error("the weights left the card between steps")
	}
	modelstest.Must(t, card.Fetch(t.Context()))
	for name, want := range cpu.Parts[0].stored() {
		var apart, size float64
		for i, got := range card.Parts[0].stored()[name] {
			apart, size = apart+float64((got-want[i])*(got-want[i])), size+float64(want[i]*want[i])
		}
		if !(apart < 1e-4*size) {
			t.Errorf("%s: the squares of the differences come to %v, of %v", name, apart, size)
		}
	}
}
