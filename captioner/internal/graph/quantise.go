package graph

import (
	"math"
	"slices"

	"github.com/x448/float16"
)

const (
	// byteRange is the largest magnitude of an 8-bit weight. Without VNNI, x86
	// adds pairs of products in 16 bits; 63 would rule out overflow there, but
	// 127 stays closer to float32.
	byteRange = 127
	// byteZero is zero as an unsigned byte.
	byteZero = 128
	// BlockSize is how many weights share a scale in a block product.
	BlockSize = 64
)

// quantise rounds values to bytes, with one scale for each group.
func quantise(values []float32, group int) (rounded []int8, scales []float32) {
	rounded = make([]int8, 0, len(values))
	for block := range slices.Chunk(values, group) {
		peak := float32(1e-12)
		for _, value := range block {
			peak = max(peak, value, -value)
		}
		scale := peak / byteRange
		scales = append(scales, scale)
		for _, value := range block {
			rounded = append(rounded, int8(math.RoundToEven(float64(value/scale))))
		}
	}
	return rounded, scales
}

// blockProduct suits a few tokens at a time, where reading the weights is the cost.
func (v *Value) blockProduct(weights matrix) *Value {
	g, rows, blocks := v.graph, Dim(weights.rows), Dim(weights.columns/BlockSize)
	rounded, scales := quantise(weights.values, BlockSize)
	unsigned := bytesOf(rounded)
	for i := range unsigned {
		unsigned[i] += byteZero
	}
	with := attributes{"K": weights.columns, "N": weights.rows, "bits": 8, "block_size": BlockSize}
	if g.target == CPU {
		with["accuracy_level"] = 4 // round the activations to 8 bits too
	}
	inputs := []*Value{v, Constant(g, unsigned, rows, blocks, BlockSize), Constant(g, scales, rows, blocks)}
	return g.add(&node{domain: microsoft, operator: "MatMulNBits", inputs: inputs, attributes: with}, Float32, v.Shape.with(-1, rows))[0]
}

// perTokenProduct suits many tokens at once. Each token has its own scale,
// because a few are far larger than the rest and one scale would flatten those.
func (v *Value) perTokenProduct(weights matrix) *Value {
	g, rows := v.graph, Dim(weights.rows)
	rounded, scales := quantise(weights.values, weights.columns)
	one, zero := g.Scalar(1), Constant(g, []uint8{byteZero})

	peak := v.reduce("ReduceMax", -1).binary("Max", v.reduce("ReduceMin", -1).unary("Neg"))
	scale := peak.Scale(1.0/byteRange).binary("Max", g.Scalar(1e-8))
	tokens := g.add(&node{operator: "QuantizeLinear", inputs: []*Value{v.Div(scale), one, zero}}, Uint8, v.Shape)[0]

	inputs := []*Value{tokens, Constant(g, transposed(rounded, weights.rows), v.Shape.Last(), rows), one, Constant(g, scales, rows), zero}
	product := g.add(&node{domain: microsoft, operator: "MatMulIntegerToFloat", inputs: inputs}, Float32, v.Shape.with(-1, rows))[0]
	return product.Mul(scale)
}

// halved stores values at half precision.
func (g *Graph) halved(values []float32, shape ...Dim) *Value {
	halves := make([]float16.Float16, len(values))
	for i, value := range values {
		halves[i] = float16.Fromfloat32(value)
	}
	return g.constant(Float16, shape, bytesOf(halves))
}
