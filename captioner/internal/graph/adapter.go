package graph

import "strings"

// An adapter's two matrices for a linear layer are named as PEFT names them.
const (
	downSuffix = ".lora_A.weight"
	upSuffix   = ".lora_B.weight"
)

// Adapter is the size of low-rank additions to linear layers (Hu et al., 2021). A weight W becomes W + Scale × up × down.
type Adapter struct {
	Rank  Dim     `json:"rank"`
	Scale float32 `json:"scale"`
}

// InAdapter reports whether a parameter is one of an adapter's.
func InAdapter(name string) bool { return strings.HasSuffix(name, downSuffix) || StartsAtZero(name) }

// StartsAtZero is true of the matrices that make a new adapter change nothing.
func StartsAtZero(name string) bool { return strings.HasSuffix(name, upSuffix) }

// Adapted gives each linear layer that build makes an adapter. Call Learn first.
func (g *Graph) Adapted(adapter Adapter, build func() *Value) *Value {
	g.adapter = adapter
	defer func() { g.adapter = Adapter{} }()
	return build()
}

// adaptation is what an adapter adds to a projection of rows.
func (v *Value) adaptation(p Projection) *Value {
	g, adapter := v.graph, v.graph.adapter
	down, up := g.Weight(p.Name+downSuffix, adapter.Rank, v.Shape.Last()), g.Weight(p.Name+upSuffix, p.Out, adapter.Rank)
	return gemm(gemm(v, false, down, true).Scale(adapter.Scale), false, up, true)
}

// Merged is a model's weights with an adapter's folded in, so that it costs nothing to run.
type Merged struct {
	Adapter
	Base, Additions Weights
	// Adapts reports whether Additions has a parameter.
	Adapts func(name string) bool
}

// Load implements Weights.
func (m Merged) Load(name string, shape []int) ([]float32, error) {
	values, err := m.Base.Load(name, shape)
	layer, rank := strings.TrimSuffix(name, ".weight"), int(m.Rank)
	if err != nil || !m.Adapts(layer+downSuffix) {
		return values, err
	}
	down, err := m.Additions.Load(layer+downSuffix, []int{rank, shape[1]})
	if err != nil {
		return nil, err
	}
	up, err := m.Additions.Load(layer+upSuffix, []int{shape[0], rank})
	for at, share := range up {
		row := values[at/rank*shape[1]:][:shape[1]]
		for i, value := range down[at%rank*shape[1]:][:len(row)] {
			row[i] += m.Scale * share * value
		}
	}
	return values, err
}
