package learn

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"time"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// A product of two squares of this side is a billion float32 operations.
const paceSide = 794

// Pace times a billion float32 operations on the CPU, at best. It writes a graph in dir.
func Pace(ctx context.Context, dir string) (time.Duration, error) {
	const tries = 20
	work, best := products(ctx, dir, 1), time.Hour
	err := work.Start(onnx.Device{Provider: onnx.CPU})
	for i := 0; i < tries && err == nil; i++ {
		started := time.Now()
		_, err = work.Sample()
		best = min(best, time.Since(started))
	}
	return best, errors.Join(err, work.Stop())
}

// Work stands for training when a device is chosen: about as many products as one step has. It writes a graph in dir.
func Work(ctx context.Context, dir, cache string) onnx.Work {
	work := products(ctx, dir, 16)
	work.Name, work.Cache = "training", cache
	return work
}

// products multiplies by a square that leaves its own values as they are.
func products(ctx context.Context, dir string, count int) onnx.Work {
	var session *onnx.Session
	inputs := onnx.Tensors{"square": onnx.NewTensor(slices.Repeat([]float32{1.0 / paceSide}, paceSide*paceSide), paceSide, paceSide)}
	return onnx.Work{
		Start: func(device onnx.Device) (err error) {
			session, err = open(ctx, filepath.Join(dir, "pace.onnx"), nil, func(g *graph.Graph) {
				square := g.Input("square", graph.Float32, paceSide, paceSide)
				product := square
				for range count {
					product = product.MatMul(square)
				}
				g.Output("product", product)
			}, onnx.Options{Device: device})
			return err
		},
		Sample: func() (string, error) {
			outputs, err := session.Run(ctx, inputs, nil)
			if err == nil && !(math.Abs(float64(outputs["product"].Floats()[0])*paceSide-1) < 0.02) {
				err = errors.New("its arithmetic is wrong")
			}
			return "", err
		},
		Stop: func() error { return session.Close() },
	}
}
