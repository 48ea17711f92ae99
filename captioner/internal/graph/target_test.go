package graph_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/devicecheck"
	"descry/captioner/internal/graph"
	"descry/models/modelstest"
	"descry/models/onnx"
)

// unpaired has every other weight zero. Without VNNI the sum of two large products saturates, and
// uniform weights are far more often large than real ones, which smolvlm's tests measure.
type unpaired struct {
	// spread has that be so once the CPU has spread them.
	spread bool
}

func (u unpaired) Load(name string, shape []int) ([]float32, error) {
	values, err := checkpoint.Random(1).Load(name, shape)
	for i := 1; len(shape) == 2 && i < len(values); i += 2 {
		values[i] = 0
	}
	if u.spread && len(shape) == 2 {
		graph.SpreadRows(values)
	}
	return values, err
}

func TestEveryTargetComputesTheSameLayers(t *testing.T) {
	for _, tokens := range []int{3, 130} { // each side of where the CPU changes its product
		run := func(target graph.Target) []float32 {
			session := open(t, target, unpaired{spread: tokens == 3}, func(g *graph.Graph) {
				x := g.Input("x", graph.Float32, 1, graph.Dim(tokens), 64).RMSNorm("norm", 1e-5)
				g.Output("y", x.Linear(graph.Projection{Name: "qkv", Out: 192, Bias: true}).SelfAttention(2).GELU())
			})
			outputs, err := session.Run(t.Context(), onnx.Tensors{"x": random("x", 1, tokens, 64)}, nil)
			modelstest.Must(t, err)
			return outputs["y"].Floats()
		}
		want := run(graph.Plain)
		for target, margin := range map[graph.Target]float64{graph.Float: 1e-5, graph.GPU: 0.02, graph.CPU: 0.03} {
			if off := devicecheck.RelativeError(run(target), want); !(off < margin) {
				t.Errorf("%s is off by %v on %d tokens", target, off, tokens)
			}
		}
	}
}

func TestACancelledBuildWritesNoGraph(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	_, err := graph.Write(ctx, filepath.Join(dir, "a.onnx"), graph.CPU, checkpoint.Random(1), func(g *graph.Graph) { g.Output("y", g.Weight("w", 4)) })
	if graphs, _ := filepath.Glob(filepath.Join(dir, "*.onnx")); !errors.Is(err, context.Canceled) || graphs != nil {
		t.Errorf("error %v, and the graphs %v", err, graphs)
	}
}
