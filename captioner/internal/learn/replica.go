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
	number, atOnce int
	options        onnx.Options
	graphs         map[int]*lossGraph // by length, or under zero if one graph takes any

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
	l.suit(g)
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

// learn leaves the lessons' gradients in total, and returns their loss. A graphics card that fails gets fewer pictures at once.
func (r *replica) learn(ctx context.Context, lessons []Lesson, seed uint64) (loss float64, err error) {
	for i, few := range slices.Collect(slices.Chunk(lessons, r.atOnce)) {
		share, err := r.run(ctx, few, seed, i > 0)
		if cardFailed(err) && len(few) > 1 {
			r.atOnce = (len(few) + 1) / 2
			return r.learn(ctx, lessons, seed)
		} else if err != nil {
			return 0, err
		}
		loss += share
	}
	return loss, nil
}

func (r *replica) run(ctx context.Context, lessons []Lesson, seed uint64, adding bool) (float64, error) {
	if r.Course != nil {
		return r.runCourse(ctx, lessons[0], adding)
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
	return r.differentiate(ctx, loss, inputs, adding)
}

// differentiate runs a graph on the weights and some inputs. Its gradients start the total, or are added to it.
func (r *replica) differentiate(ctx context.Context, loss *lossGraph, inputs onnx.Tensors, adding bool) (float64, error) {
	run := r.differentiateInMemory
	if r.card != nil {
		run = r.card.differentiate
	}
	outputs, err := run(ctx, loss.Session, inputs, adding)
	if err != nil {
		return 0, err
	}
	return float64(outputs["loss"].Floats()[0]), nil
}

func (r *replica) differentiateInMemory(ctx context.Context, loss *onnx.Session, inputs onnx.Tensors, adding bool) (onnx.Tensors, error) {
	gradients, into := &r.total, onnx.Tensors{}
	if adding {
		gradients = &r.part
	}
	for i, part := range r.Parts {
		if i == len(*gradients) {
			*gradients = append(*gradients, make([]float32, len(part.Weights)))
		}
		maps.Copy(inputs, part.Tensors(part.Weights, ""))
		maps.Copy(into, part.Tensors((*gradients)[i], graph.GradientName("")))
	}
	outputs, err := loss.Run(ctx, inputs, into)
	if err == nil && adding {
		err = r.add(ctx, r.total, r.part)
	}
	return outputs, err
}

// suit fits a differentiated graph to the devices, and to where the weights are kept.
func (l *Learner) suit(g *graph.Graph) {
	if slices.ContainsFunc(l.replicas, func(r *replica) bool { return r.options.Device.Provider == onnx.WebGPU }) {
		g.SpellOutLogSoftmax()
	}
	for i := 0; i < len(l.Parts) && l.card != nil; i++ {
		g.Join(joinedName(i), l.Parts[i].List)
	}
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
