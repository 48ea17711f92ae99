package graph

import "slices"

// Projection names a linear layer's parameters, Name.weight [Out, in] and,
// if it has one, Name.bias [Out], as PyTorch stores them.
type Projection struct {
	Name string
	Out  Dim
	Bias bool
	// Even means that the input is already spread, and its tokens are alike in size, so that one scale serves them all.
	Even bool
}

// Linear applies projections to the last axis, as one matrix product, and
// returns their results side by side.
func (v *Value) Linear(projections ...Projection) *Value {
	g, in := v.graph, v.Shape.Last()
	if g.learns != nil {
		return v.learnedLinear(projections)
	}
	weights := matrix{columns: int(in)}
	var bias []float32
	for _, p := range projections {
		weights.values = append(weights.values, g.load(p.Name+".weight", p.Out, in)...)
		weights.rows += int(p.Out)
		if p.Bias {
			bias = append(bias, g.load(p.Name+".bias", p.Out)...)
		}
	}
	product := v.timesTransposed(weights, projections[0].Even)
	if bias == nil {
		return product
	}
	return product.Add(Constant(g, bias, Dim(weights.rows)))
}

// learnedLinear reads each weight as it is stored, so that both passes share one copy.
func (v *Value) learnedLinear(projections []Projection) *Value {
	g, results := v.graph, make([]*Value, len(projections))
	for i, p := range projections {
		weights := g.Weight(p.Name+".weight", p.Out, v.Shape.Last())
		var bias []*Value
		if p.Bias {
			bias = append(bias, g.Weight(p.Name+".bias", p.Out))
		}
		product := gemm(v.Rows(), false, weights, true, bias...)
		if g.adapter.Rank > 0 {
			product = product.Add(v.Rows().adaptation(p))
		}
		results[i] = product.reshape(v.Shape.with(-1, p.Out))
	}
	return Concat(-1, results...)
}

// manyRows is where spreading costs more than it is worth: only a vision tower has so many, and it does well without.
const manyRows = 128

func (v *Value) timesTransposed(weights matrix, even bool) *Value {
	g := v.graph
	rows, _ := v.Shape[:len(v.Shape)-1].factors()
	switch {
	case g.target == CPU && even:
		return v.evenProduct(weights)
	case g.target == CPU && rows >= manyRows:
		return v.perTokenProduct(weights)
	case g.target == CPU && weights.columns%BlockSize == 0:
		return v.Spread().perTokenProduct(matrix{SpreadRows(weights.values), weights.rows, weights.columns})
	case g.target.quantised() && weights.columns%BlockSize == 0:
		return v.blockProduct(weights)
	default:
		return v.MatMul(Constant(g, transposed(weights.values, weights.rows), Dim(weights.columns), Dim(weights.rows)))
	}
}

// matrix holds weights row by row, a row for each output.
type matrix struct {
	values        []float32
	rows, columns int
}

func transposed[T any](values []T, rows int) []T {
	columns := len(values) / rows
	turned := make([]T, len(values))
	for r, row := range slices.Collect(slices.Chunk(values, columns)) {
		for c, value := range row {
			turned[c*rows+r] = value
		}
	}
	return turned
}
