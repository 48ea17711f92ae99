package learn

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// card keeps the weights, the moments and the gradients in a graphics card's memory between steps.
type card struct {
	*vectors
	copier *onnx.Session
	// held has each part's vectors by name. WebGPU cannot write a buffer that it is reading, so each has a twin under "new_".
	held []onnx.Tensors
}

// stored returns the vectors that a checkpoint has, under Adam's names for them.
func (p *Parameters) stored() map[string][]float32 {
	return map[string][]float32{"weights": p.Weights, "average": p.Average, "first": p.First, "second": p.Second}
}

func joinedName(part int) string { return fmt.Sprint("part", part) }

// fitsCard is false for several replicas, which meet in the CPU's memory anyway.
func (l *Learner) fitsCard(devices []onnx.Device) bool {
	const oneBuffer = 1 << 25 // the values that every WebGPU device can bind
	return !l.Watched && len(devices) == 1 && devices[0].Keeps() && !slices.ContainsFunc(l.Parts, func(p *Parameters) bool { return len(p.Weights) > oneBuffer })
}

func (l *Learner) openCard(ctx context.Context, device onnx.Device) (err error) {
	c := &card{vectors: l.vectors}
	l.card = c
	c.copier, err = open(ctx, filepath.Join(l.Dir, "copy.onnx"), nil, func(g *graph.Graph) { g.Output("to", vector(g, "from")) }, onnx.Options{Device: device})
	for _, part := range l.Parts {
		held := onnx.Tensors{}
		for _, name := range []string{"weights", "average", "first", "second", "gradient", "new_weights", "new_average", "new_first", "new_second"} {
			if err == nil {
				held[name], err = c.copier.Keep(onnx.Single, len(part.Weights))
			}
		}
		for name, values := range part.stored() {
			if err == nil {
				err = c.copy(ctx, held[name], onnx.NewTensor(values, len(values)))
			}
		}
		c.held = append(c.held, held)
	}
	return err
}

func (c *card) copy(ctx context.Context, to, from onnx.Tensor) error {
	_, err := c.copier.Run(ctx, onnx.Tensors{"from": from}, onnx.Tensors{"to": to})
	return err
}

// Fetch brings Parts up to date, if they are being learned on a graphics card. It changes nothing unless all can be read.
func (l *Learner) Fetch(ctx context.Context) error {
	if l.card == nil {
		return nil
	}
	var moves [][2][]float32
	for i, part := range l.Parts {
		for name, values := range part.stored() {
			moves = append(moves, [2][]float32{values, make([]float32, len(values))})
			if err := l.card.copy(context.WithoutCancel(ctx), onnx.NewTensor(moves[len(moves)-1][1], len(values)), l.card.held[i][name]); err != nil {
				return err
			}
		}
	}
	for _, move := range moves {
		copy(move[0], move[1])
	}
	return nil
}

// differentiate runs a loss graph. Adam's twins are free until the update, and so serve to add up gradients.
func (c *card) differentiate(ctx context.Context, loss *onnx.Session, inputs onnx.Tensors, adding bool) (onnx.Tensors, error) {
	into := onnx.Tensors{}
	for i, held := range c.held {
		inputs[joinedName(i)], into[graph.GradientName(joinedName(i))] = held["weights"], held[map[bool]string{false: "gradient", true: "new_first"}[adding]]
	}
	outputs, err := loss.Run(ctx, inputs, into)
	for i := 0; i < len(c.held) && adding && err == nil; i++ {
		held := c.held[i]
		_, err = c.add.Run(ctx, onnx.Tensors{"total": held["gradient"], "part": held["new_first"]}, onnx.Tensors{"sum": held["new_second"]})
		held["gradient"], held["new_second"] = held["new_second"], held["gradient"]
	}
	return outputs, err
}

func (c *card) sumOfSquares(ctx context.Context, part int) (float64, error) {
	outputs, err := c.norm.Run(ctx, onnx.Tensors{"values": c.held[part]["gradient"]}, nil)
	if err != nil {
		return 0, err
	}
	return float64(outputs["squares"].Floats()[0]), nil
}

func (c *card) update(ctx context.Context, part int, p *Parameters, numbers onnx.Tensors) error {
	held := c.held[part]
	numbers["gradient"] = held["gradient"]
	for name := range p.stored() {
		numbers[name] = held[name]
	}
	_, err := c.adam.Run(ctx, numbers, held)
	for name := range p.stored() {
		held[name], held["new_"+name] = held["new_"+name], held[name]
	}
	return err
}

// cardFailed reports whether a graphics card may only have lacked the memory.
func cardFailed(err error) bool {
	_, is := errors.AsType[*onnx.DeviceError](err)
	return is
}
