package graph

import (
	"math"
	"slices"
)

// A language model has a few channels far larger than the rest, which would take all of a token's 8 bits. Turning each block
// of channels by a Hadamard matrix spreads them out. That is its own inverse, so turning the weights too keeps the product.

// SpreadRows turns each block of values, in place.
func SpreadRows(values []float32) []float32 { return SpreadColumns(values, 1) }

// SpreadColumns turns each block of a matrix's rows, in place.
func SpreadColumns(values []float32, columns int) []float32 {
	for gap := columns; gap < BlockSize*columns; gap *= 2 {
		for pair := range slices.Chunk(values, 2*gap) {
			for i, upper := range pair[gap:] {
				pair[i], pair[gap+i] = (pair[i]+upper)*(1/math.Sqrt2), (pair[i]-upper)*(1/math.Sqrt2)
			}
		}
	}
	return values
}

// Spread turns each block of the last axis.
func (v *Value) Spread() *Value {
	g := v.graph
	if g.hadamard == nil {
		identity := make([]float32, BlockSize*BlockSize)
		for i := range BlockSize {
			identity[i*BlockSize+i] = 1
		}
		g.hadamard = Constant(g, SpreadRows(identity), BlockSize, BlockSize)
	}
	// In a Reshape, zero keeps a size. That spares the nodes that would measure it.
	kept, blocks := make([]int64, len(v.Shape)-1), v.Shape.Last()/BlockSize
	apart := g.apply("Reshape", append(v.Shape.with(-1, blocks), BlockSize), nil, v, g.indices(append(slices.Clone(kept), int64(blocks), BlockSize)...))
	return g.apply("Reshape", v.Shape, nil, apart.MatMul(g.hadamard), g.indices(append(kept, int64(v.Shape.Last()))...))
}
