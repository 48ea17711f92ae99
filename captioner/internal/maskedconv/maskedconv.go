// Package maskedconv is the decoder of "Parallel Image Captioning Using 2D
// Masked Convolution" (Applied Sciences, 2019): dense blocks of causal, gated
// convolutions over the words, with attention to the picture in every layer.
package maskedconv

import (
	"fmt"
	"math"

	"descry/captioner/internal/graph"
)

const (
	layers = 4
	// kernel gives a receptive field of 1 + 4 × 2 = 9 words.
	kernel       = 3
	normEpsilon  = 1e-5
	maxPositions = 64
)

// Decoder gives the sizes, and switches for the parts that the paper adds one by one.
type Decoder struct {
	Words, Width                    graph.Dim
	Positions, Residuals, Attention bool
}

// window returns each position with the two before it, [.., 3 × channels], oldest first.
type window func(layer int, now *graph.Value) *graph.Value

// decode is the whole model. All but the window works on each position alone.
func (d Decoder) decode(g *graph.Graph, memory, summary *graph.Value, in graph.Sentences, past window) (h, looked *graph.Value) {
	e := in.Words.Embedding("embedding", d.Words, d.Width) //     [pictures, length, width]
	if d.Positions {
		e = e.Add(sinusoids(g, d.Width).Gather(0, in.Positions))
	}
	x := graph.Concat(-1, e, summary.Expand(e.Shape...)) //       [pictures, length, 2 × width]
	if d.Residuals {
		h = x.Linear(dense("input", d.Width))
	}
	for n := range layers {
		layer := fmt.Sprintf("layers.%d.", n)
		u := x.LayerNorm(layer+"dense_norm", normEpsilon).ReLU().
			Linear(graph.Projection{Name: layer + "bottleneck", Out: d.Width / 2})
		halves := past(n, u.LayerNorm(layer+"norm", normEpsilon).ReLU()).
			Linear(dense(layer+"convolution", 2*d.Width)).Split(-1, 2)
		z := in.Drop(halves[0].Mul(halves[1].Sigmoid()).Tanh()) // [pictures, length, width]

		if d.Attention {
			query := z.Linear(dense(layer+"query", d.Width)).Add(e).Tanh().Scale(float32(1 / math.Sqrt(float64(d.Width))))
			a := query.MatMul(memory.Turned()).Softmax() //        [pictures, length, cells]
			z = z.Add(a.MatMul(memory).Linear(dense(layer+"attended", d.Width)))
			if looked == nil {
				looked = a.Scale(1.0 / layers)
			} else {
				looked = looked.Add(a.Scale(1.0 / layers))
			}
		}
		if d.Residuals {
			z = z.Add(h).Scale(math.Sqrt2 / 2)
		}
		h, x = z, graph.Concat(-1, x, z)
	}
	return h, looked
}

// see turns cells [pictures, cells, channels] into what is attended to, and a summary [pictures, 1, width].
func (d Decoder) see(cells *graph.Value) (memory, summary *graph.Value) {
	summary = cells.Mean(1).Linear(dense("summary", d.Width))
	if !d.Attention {
		return summary, summary
	}
	return cells.Linear(dense("cells", d.Width)), summary
}

// EndToEnd is true: a row holds all of one picture's captions, so they share its cells and need little padding.
func (Decoder) EndToEnd() bool { return true }

// Read returns the state after each word of whole sentences, [pictures, length, width].
func (d Decoder) Read(g *graph.Graph, cells *graph.Value, in graph.Sentences) *graph.Value {
	memory, summary := d.see(cells)
	h, _ := d.decode(g, memory, summary, in, func(_ int, now *graph.Value) *graph.Value {
		taps := []*graph.Value{now}
		for back := graph.Dim(1); back < kernel; back++ {
			inOwnCaption := make([]float32, maxPositions)
			for position := back; position < maxPositions; position++ {
				inOwnCaption[position] = 1
			}
			mask := graph.Constant(g, inOwnCaption, maxPositions, 1).Gather(0, in.Positions)
			taps = append([]*graph.Value{now.Delay(1, back).Mul(mask)}, taps...)
		}
		return graph.Concat(-1, taps...)
	})
	return h
}

// Begin returns what Advance needs at the first word. The state is the
// picture's summary, and then each layer's last two inputs.
func (d Decoder) Begin(g *graph.Graph, cells *graph.Value) (memory, state *graph.Value) {
	memory, summary := d.see(cells)
	return memory, graph.Concat(-1, summary, g.Zeros(cells.Shape[0], 1, layers*d.Width))
}

// Advance reads one more word of each sentence.
func (d Decoder) Advance(g *graph.Graph, memory, state *graph.Value, in graph.Sentences) graph.Step {
	parts := state.Split(-1, 1+layers)
	next := []*graph.Value{parts[0]}
	h, looked := d.decode(g, memory, parts[0], in, func(layer int, now *graph.Value) *graph.Value {
		taps := graph.Concat(-1, parts[1+layer], now)
		next = append(next, taps.Slice(-1, now.Shape.Last(), taps.Shape.Last()))
		return taps
	})
	return graph.Step{Output: h, State: graph.Concat(-1, next...), Attention: looked}
}

func dense(name string, out graph.Dim) graph.Projection {
	return graph.Projection{Name: name, Out: out, Bias: true}
}

func sinusoids(g *graph.Graph, width graph.Dim) *graph.Value {
	var table []float32
	for position := range maxPositions {
		for pair := range width / 2 {
			sin, cos := math.Sincos(float64(position) * math.Pow(10000, -2*float64(pair)/float64(width)))
			table = append(table, float32(sin), float32(cos))
		}
	}
	return graph.Constant(g, table, maxPositions, width)
}
