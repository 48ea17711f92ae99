package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// replica computes gradients on one device.
type replica struct {
	*Learner
	number  int
	options onnx.Options
	graphs  map[int]*lossGraph // by length, or under zero if one graph takes any

	total, part [][]float32 // gradients, for each of the learner's Parts
	masks       []float32
}

type lossGraph struct {
	*onnx.Session
	masks int
}

func maskName(site int) string { return fmt.Sprint("mask", site) }

// build writes the loss and its gradients, and returns the number of dropout masks that they take.
func (l *Learner) build(g *graph.Graph, fixedLength int) (masks int) {
	g.Learn(func(string) bool { return true })
	pictures, network := g.Symbol("pictures"), l.Model.Network()
	rows, length, tokens := pictures, g.Symbol("length"), g.Symbol("tokens")
	if !network.EndToEnd() {
		rows, length = g.Symbol("rows"), graph.Dim(fixedLength)
	}
	var cells *graph.Value
	if l.Encoder != nil {
		cells = l.Encoder.Build(g, l.Encoder.Pixels(g, pictures))
	} else {
		cells = g.Input("cells", graph.Float32, pictures, l.Model.Cells, l.Model.Channels)
	}
	drop := func(v *graph.Value) *graph.Value {
		if l.Dropout == 0 {
			return v
		}
		masks++
		return v.Mul(g.Input(maskName(masks-1), graph.Float32, v.Shape...))
	}
	output := network.Read(g, cells, graph.Sentences{
		Words: g.Input("words", graph.Int32, rows, length), Positions: g.Input("positions", graph.Int32, rows, length),
		Owners: g.Input("owners", graph.Int32, rows), Drop: drop,
	})
	logits := l.Model.Logits(drop(output).Rows().Gather(0, g.Input("filled", graph.Int32, tokens)))
	loss := logits.CrossEntropy(g.Input("targets", graph.Int32, tokens, 1), g.Input("weights", graph.Float32, tokens, 1))
	g.Output("loss", loss)
	g.Differentiate(loss)
	return masks
}

func (r *replica) graphFor(ctx context.Context, length int) (*lossGraph, error) {
	if r.Model.Network().EndToEnd() {
		length = 0
	}
	if r.graphs[length] == nil {
		var made lossGraph
		var err error
		path := filepath.Join(r.Dir, fmt.Sprintf("loss-%d-%d.onnx", r.number, length))
		// The last part is the encoder, if it is learned, and only that has statistics.
		made.Session, err = open(ctx, path, r.Parts[len(r.Parts)-1], func(g *graph.Graph) { made.masks = r.build(g, length) }, r.options)
		if err != nil {
			return nil, err
		}
		r.graphs[length] = &made
	}
	return r.graphs[length], nil
}

// learn leaves the lessons' gradients in total, and returns their loss.
func (r *replica) learn(ctx context.Context, lessons []Lesson, seed uint64) (loss float64, err error) {
	for i, few := range slices.Collect(slices.Chunk(lessons, r.picturesAtOnce())) {
		into := &r.total
		if i > 0 {
			into = &r.part
		}
		for _, part := range r.Parts[len(*into):] {
			*into = append(*into, make([]float32, len(part.Weights)))
		}
		share, err := r.run(ctx, few, seed, *into)
		if err == nil && i > 0 {
			err = r.add(ctx, r.total, r.part)
		}
		if err != nil {
			return 0, err
		}
		loss += share
	}
	return loss, nil
}

func (r *replica) run(ctx context.Context, lessons []Lesson, seed uint64, gradients [][]float32) (float64, error) {
	if r.Course != nil {
		return r.runCourse(ctx, lessons[0], gradients)
	}
	laid := layOut(lessons, r.Model.Network().EndToEnd())
	loss, err := r.graphFor(ctx, laid.length)
	if err != nil {
		return 0, err
	}
	inputs := laid.tensors()
	if err := r.see(ctx, lessons, inputs); err != nil {
		return 0, err
	}
	size := len(laid.owners) * laid.length * r.Model.Width
	r.masks = slices.Grow(r.masks[:0], loss.masks*size)[:loss.masks*size]
	for site := range loss.masks {
		mask := r.masks[site*size:][:size]
		laid.mask(mask, r.Model.Width, r.Dropout, seed+uint64(site))
		inputs[maskName(site)] = onnx.NewTensor(mask, len(laid.owners), laid.length, r.Model.Width)
	}
	return r.differentiate(ctx, loss, inputs, gradients)
}

// differentiate adds the weights to some inputs, and runs a graph on them.
func (r *replica) differentiate(ctx context.Context, loss *lossGraph, inputs onnx.Tensors, gradients [][]float32) (float64, error) {
	into := onnx.Tensors{}
	for i, part := range r.Parts {
		maps.Copy(inputs, part.Tensors(part.Weights, ""))
		maps.Copy(into, part.Tensors(gradients[i], graph.GradientName("")))
	}
	outputs, err := loss.Run(ctx, inputs, into)
	if err != nil {
		return 0, err
	}
	return float64(outputs["loss"].Floats()[0]), nil
}

func (r *replica) see(ctx context.Context, lessons []Lesson, inputs onnx.Tensors) error {
	pictures := make([]int, len(lessons))
	for i, lesson := range lessons {
		pictures[i] = lesson.Picture
	}
	seen, err := r.See(ctx, pictures)
	if r.Encoder != nil {
		inputs["pixels"] = onnx.NewTensor(seen, len(lessons), 3, int(r.Encoder.Size), int(r.Encoder.Size))
	} else {
		inputs["cells"] = onnx.NewTensor(seen, len(lessons), int(r.Model.Cells), int(r.Model.Channels))
	}
	return err
}

func (r *replica) close() (err error) {
	for _, loss := range r.graphs {
		err = errors.Join(err, loss.Close())
	}
	return err
}
