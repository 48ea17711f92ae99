package learn

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// Pace times a billion float32 operations on the CPU, at best. It writes a graph in dir.
func Pace(ctx context.Context, dir string) (time.Duration, error) {
	const side, tries = 794, 20 // A product of two such squares is a billion.
	session, err := open(ctx, filepath.Join(dir, "pace.onnx"), nil, func(g *graph.Graph) {
		square := g.Input("square", graph.Float32, side, side)
		g.Output("product", square.MatMul(square))
	}, onnx.Options{Device: onnx.Device{Provider: onnx.CPU}})
	best, inputs := time.Hour, onnx.Tensors{"square": onnx.NewTensor(make([]float32, side*side), side, side)}
	for i := 0; i < tries && err == nil; i++ {
		started := time.Now()
		_, err = session.Run(ctx, inputs, nil)
		best = min(best, time.Since(started))
	}
	return best, errors.Join(err, session.Close())
}
