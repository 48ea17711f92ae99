// Package showtell is the decoder of "Show and Tell" (Vinyals et al., 2015):
// one LSTM layer, which is fed the picture and then the words.
package showtell

import "descry/captioner/internal/graph"

// Decoder gives the sizes.
type Decoder struct {
	Words, Width graph.Dim
}

// lstm is the output and the cell, each [.., width]. Both are nil before the first step.
type lstm struct {
	output, cell *graph.Value
}

// feed gives an input's share of the gates, which needs no earlier step.
func (d Decoder) feed(x *graph.Value) *graph.Value {
	return x.Linear(graph.Projection{Name: "lstm.input", Out: 4 * d.Width, Bias: true})
}

func (d Decoder) step(before lstm, fed *graph.Value) lstm {
	if before.output != nil {
		fed = fed.Add(before.output.Linear(graph.Projection{Name: "lstm.recurrent", Out: 4 * d.Width}))
	}
	gates := fed.Split(-1, 4)
	input, forget, candidate, output := gates[0].Sigmoid(), gates[1].Sigmoid(), gates[2].Tanh(), gates[3].Sigmoid()
	cell := input.Mul(candidate)
	if before.cell != nil {
		cell = cell.Add(forget.Mul(before.cell))
	}
	return lstm{output.Mul(cell.Tanh()), cell}
}

// see turns cells [pictures, cells, channels] into step zero's input, [pictures, 1, width].
func (d Decoder) see(cells *graph.Value) *graph.Value {
	return cells.Mean(1).Linear(graph.Projection{Name: "summary", Out: d.Width, Bias: true})
}

// EndToEnd is false: each caption has a row of its own, of a fixed length, since the steps are unrolled.
func (Decoder) EndToEnd() bool { return false }

// Read returns the output after each word of whole sentences, [rows, length, width].
func (d Decoder) Read(_ *graph.Graph, cells *graph.Value, in graph.Sentences) *graph.Value {
	rows, length := in.Words.Shape[0], in.Words.Shape[1]
	seen := d.see(cells).Reshape(cells.Shape[0], d.Width).Gather(0, in.Owners).Reshape(rows, 1, d.Width)
	state := d.step(lstm{}, d.feed(seen)) // its output predicts nothing

	var outputs []*graph.Value
	for _, fed := range d.feed(in.Drop(in.Words.Embedding("embedding", d.Words, d.Width))).Split(1, int(length)) {
		state = d.step(state, fed)
		outputs = append(outputs, state.output)
	}
	return graph.Concat(1, outputs...)
}

// Begin returns what Advance needs at the first word. The picture is all in the state, so memory goes unused.
func (d Decoder) Begin(_ *graph.Graph, cells *graph.Value) (memory, state *graph.Value) {
	seen := d.see(cells)
	first := d.step(lstm{}, d.feed(seen))
	return seen, graph.Concat(-1, first.output, first.cell)
}

// Advance reads one more word of each sentence.
func (d Decoder) Advance(_ *graph.Graph, _, state *graph.Value, in graph.Sentences) graph.Step {
	halves := state.Split(-1, 2)
	next := d.step(lstm{halves[0], halves[1]}, d.feed(in.Words.Embedding("embedding", d.Words, d.Width)))
	return graph.Step{Output: next.output, State: graph.Concat(-1, next.output, next.cell)}
}
