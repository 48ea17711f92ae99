//go:build acceptance

package learn

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/smolvlm"
	"descry/models"
	"descry/models/modelstest"
	"descry/models/onnx"
)

// faint weights change the real model about as much as training does.
type faint struct{}

func (faint) Load(name string, shape []int) ([]float32, error) {
	values, err := checkpoint.Random(1).Load(name, shape)
	for i := range values {
		if graph.StartsAtZero(name) {
			values[i] /= 50
		}
	}
	return values, err
}

func TestAcceptanceOfAnAdaptersGradientsAgainstPyTorch(t *testing.T) {
	base, err := smolvlm.Find(modelstest.Store(t, models.DefaultCaptioner), models.DefaultCaptioner)
	modelstest.Must(t, err)
	script, scriptErr := base.Script()
	size, tokens := graph.Adapter{Rank: 8, Scale: 2}, graph.Parameter{Name: "picture", Shape: graph.Shape{base.Config.PictureTokens(), base.Config.Text.Width}}
	part, err := NewParameters(base.Config.AdapterParameters(size), faint{})
	modelstest.Must(t, scriptErr, err)
	captions, lesson := []string{"A dog runs on the grass.", "Two children play with a red ball, by a lake.", "Snow."}, Lesson{}
	for _, caption := range captions {
		lesson.Sentences = append(lesson.Sentences, Sentence{Tokens: script.Answer(caption)})
	}
	for i := range lesson.Sentences {
		lesson.Sentences[i].Weight = 1 / float32(Tokens(lesson))
	}
	learner := &Learner{Parts: []*Parameters{part}, Dir: t.TempDir(), See: func(context.Context, []int) ([]float32, error) { return faint{}.Load(tokens.Name, tokens.Shape.Ints()) }}
	modelstest.Must(t, base.WithWeights(func(weights graph.Weights) error {
		learner.Course = &smolvlm.Course{Config: base.Config, Script: script, Adapter: size, Base: weights}
		return learner.Open(t.Context(), []onnx.Device{modelstest.CPU(t).Device})
	}))
	loss, gradients, err := learner.Gradients(t.Context(), []Lesson{lesson}, 0)
	file := filepath.Join(t.TempDir(), "given.safetensors")
	modelstest.Must(t, err, learner.Close(), checkpoint.Save(file, append(slices.Clip(part.List), tokens), faint{}, nil))

	want := modelstest.Peer[struct {
		Loss      float64
		Gradients map[string][]float64
	}](t, "adapter_gradients.py", append([]string{filepath.Dir(modelstest.File(t, base.Name, smolvlm.ConfigFile)), file}, captions...)...)
	var worst float64
	for name, got := range part.Tensors(gradients[0], "") {
		var apart, whole float64
		for i, value := range want.Gradients[name] {
			apart, whole = apart+math.Pow(value-float64(got.Floats()[i]), 2), whole+value*value
		}
		worst = max(worst, math.Sqrt(apart/whole))
	}
	if t.Logf("the loss is %.6f, and PyTorch's %.6f; the worst of %d gradients is %.1e apart", loss, want.Loss, len(part.List), worst); math.Abs(loss-want.Loss) > 1e-3 || !(worst < 1e-2) {
		t.Error("they must agree")
	}
}
