package learn

import (
	"context"
	"errors"
	"maps"
	"math"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// Adam's constants (Kingma and Ba, 2015).
const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
)

// floor keeps the moments of unused words from decaying into denormals, which are slow on x86.
const floor = 1e-15

// How many values one run takes: few enough to stay in a core's cache, or as many as one GPU buffer holds.
const (
	cpuPiece = 1 << 15
	gpuPiece = 1 << 24
)

// vectors does arithmetic on whole vectors, a piece at a time.
type vectors struct {
	piece           int
	add, norm, adam *onnx.Session
}

func openVectors(ctx context.Context, dir string, device onnx.Device) (*vectors, error) {
	v := &vectors{piece: gpuPiece}
	if device.Provider == onnx.CPU {
		v.piece = cpuPiece
	}
	for session, build := range map[**onnx.Session]func(*graph.Graph){&v.add: buildAdd, &v.norm: buildSquares, &v.adam: buildAdam} {
		var err error
		if *session, err = open(ctx, filepath.Join(dir, "vectors.onnx"), nil, build, onnx.Options{Device: device, Threads: 1}); err != nil {
			return nil, errors.Join(err, v.close())
		}
	}
	return v, nil
}

func open(ctx context.Context, path string, weights graph.Weights, build func(*graph.Graph), options onnx.Options) (*onnx.Session, error) {
	signature, err := graph.Write(ctx, path, graph.Plain, weights, build)
	if err != nil {
		return nil, err
	}
	return onnx.Open(path, signature, options)
}

func (v *vectors) close() error { return errors.Join(v.add.Close(), v.norm.Close(), v.adam.Close()) }

func vector(g *graph.Graph, name string) *graph.Value {
	return g.Input(name, graph.Float32, g.Symbol("size"))
}

func buildAdd(g *graph.Graph) { g.Output("sum", vector(g, "total").Add(vector(g, "part"))) }

func buildSquares(g *graph.Graph) {
	values := vector(g, "values")
	g.Output("squares", values.Mul(values).Sum(0))
}

func buildAdam(g *graph.Graph) {
	number := func(name string) *graph.Value { return g.Input(name, graph.Float32, 1) }
	gradient := vector(g, "gradient").Mul(number("clip")).Shift(floor)
	first := vector(g, "first").Scale(beta1).Add(gradient.Scale(1 - beta1))
	second := vector(g, "second").Scale(beta2).Add(gradient.Mul(gradient).Scale(1 - beta2))
	weights := vector(g, "weights").Sub(first.Mul(number("rate")).Div(second.Sqrt().Add(number("epsilon"))))
	average := weights.Add(vector(g, "average").Sub(weights).Mul(number("memory")))
	g.Output("new_first", first)
	g.Output("new_second", second)
	g.Output("new_weights", weights)
	g.Output("new_average", average)
}

// inPieces calls work with each piece's number, and a function that cuts that piece from a vector.
func (v *vectors) inPieces(size int, work func(piece int, cut func([]float32) onnx.Tensor) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < size; first += v.piece {
		count := min(v.piece, size-first)
		group.Go(func() error {
			return work(first/v.piece, func(whole []float32) onnx.Tensor { return onnx.NewTensor(whole[first:][:count], count) })
		})
	}
	return group.Wait()
}

func (v *vectors) addTo(ctx context.Context, total, part []float32) error {
	return v.inPieces(len(total), func(_ int, cut func([]float32) onnx.Tensor) error {
		_, err := v.add.Run(ctx, onnx.Tensors{"total": cut(total), "part": cut(part)}, onnx.Tensors{"sum": cut(total)})
		return err
	})
}

func (v *vectors) sumOfSquares(ctx context.Context, values []float32) (sum float64, err error) {
	sums := make([]float32, len(values)/v.piece+1) // added in order afterwards, so that a run can be repeated exactly
	err = v.inPieces(len(values), func(piece int, cut func([]float32) onnx.Tensor) error {
		_, err := v.norm.Run(ctx, onnx.Tensors{"values": cut(values)}, onnx.Tensors{"squares": onnx.NewTensor(sums[piece:][:1], 1)})
		return err
	})
	for _, part := range sums {
		sum += float64(part)
	}
	return sum, err
}

// advance counts an update, and returns Adam's numbers for it.
func (p *Parameters) advance(clip, memory float64) onnx.Tensors {
	p.Updates++
	updates := float64(p.Updates)
	correction := math.Sqrt(1 - math.Pow(beta2, updates))
	number := func(value float64) onnx.Tensor { return onnx.NewTensor([]float32{float32(value)}, 1) }
	return onnx.Tensors{
		"clip": number(clip), "epsilon": number(epsilon * correction),
		"rate":   number(p.Rate * correction / (1 - math.Pow(beta1, updates))),
		"memory": number(min(memory, updates/(updates+9))), // a young average forgets its random start quickly
	}
}

// update takes one step, in place.
func (v *vectors) update(ctx context.Context, p *Parameters, gradient []float32, numbers onnx.Tensors) error {
	return v.inPieces(len(gradient), func(_ int, cut func([]float32) onnx.Tensor) error {
		inputs, into := maps.Clone(numbers), onnx.Tensors{}
		inputs["gradient"] = cut(gradient)
		for name, values := range p.stored() {
			inputs[name], into["new_"+name] = cut(values), cut(values)
		}
		_, err := v.adam.Run(ctx, inputs, into)
		return err
	})
}
