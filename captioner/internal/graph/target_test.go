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

func TestEveryTargetComputesTheSameLayers(t *testing.T) {
	for _, tokens := range []int{3, 130} { // each side of where the CPU changes its product
		run := func(target graph.Target) []float32 {
			session := open(t, target, func(g *graph.Graph) {
				x := g.Input("x", graph.Float32, 1, graph.Dim(tokens), 64).RMSNorm("norm", 1e-5)
				g.Output("y", x.Linear(graph.Projection{Name: "qkv", Out: 192, Bias: true}).SelfAttention(2).GELU())
			})
			outputs, err := session.Run(t.Context(), onnx.Tensors{"x": random("x", 1, tokens, 64)}, nil)
			modelstest.Must(t, err)
			return outputs["y"].Floats()
		}
		want := run(graph.Plain)
		// The CPU's margin is for processors without VNNI, whose 8-bit sums saturate.
		for target, margin := range map[graph.Target]float64{graph.Float: 1e-5, graph.GPU: 0.02, graph.CPU: 0.14} {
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
