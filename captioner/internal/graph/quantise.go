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

// blockProduct has 8-bit weights and float32 products, which suits a graphics card.
func (v *Value) blockProduct(weights matrix) *Value {
	g, rows, blocks := v.graph, Dim(weights.rows), Dim(weights.columns/BlockSize)
	rounded, scales := quantise(weights.values, BlockSize)
	unsigned := bytesOf(rounded)
	for i := range unsigned {
		unsigned[i] += byteZero
	}
	with := attributes{"K": weights.columns, "N": weights.rows, "bits": 8, "block_size": BlockSize}
	inputs := []*Value{v, Constant(g, unsigned, rows, blocks, BlockSize), Constant(g, scales, rows, blocks)}
	return g.add(&node{domain: microsoft, operator: "MatMulNBits", inputs: inputs, attributes: with}, Float32, v.Shape.with(-1, rows))[0]
}

// byColumn returns weights as an 8-bit product takes them, and a scale for each output.
func (g *Graph) byColumn(weights matrix) (bytes, scales *Value) {
	rounded, each := quantise(weights.values, weights.columns)
	return Constant(g, transposed(rounded, weights.rows), Dim(weights.columns), Dim(weights.rows)), Constant(g, each, Dim(weights.rows))
}

// evenProduct multiplies in 8 bits, with one scale for all tokens.
func (v *Value) evenProduct(weights matrix) *Value {
	bytes, scales := v.graph.byColumn(weights)
	return v.graph.add(&node{domain: microsoft, operator: "DynamicQuantizeMatMul", inputs: []*Value{v, bytes, scales}}, Float32, v.Shape.with(-1, Dim(weights.rows)))[0]
}

// perTokenProduct gives each token its own scale, because a few are far larger than the rest and one scale would flatten those.
func (v *Value) perTokenProduct(weights matrix) *Value {
	g := v.graph
	unit, zero := g.Scalar(1.0/byteRange), Constant(g, []uint8{byteZero})
	peak := v.reduce("ReduceMax", -1).binary("Max", v.reduce("ReduceMin", -1).Scale(-1)).Shift(1e-8)
	tokens := g.add(&node{operator: "QuantizeLinear", inputs: []*Value{v.Div(peak), unit, zero}}, Uint8, v.Shape)[0]
	bytes, scales := g.byColumn(weights)
	product := &node{domain: microsoft, operator: "MatMulIntegerToFloat", inputs: []*Value{tokens, bytes, unit, scales, zero}}
	return g.add(product, Float32, v.Shape.with(-1, Dim(weights.rows)))[0].Mul(peak)
}

// halved stores values at half precision.
func (g *Graph) halved(values []float32, shape ...Dim) *Value {
	halves := make([]float16.Float16, len(values))
	for i, value := range values {
		halves[i] = float16.Fromfloat32(value)
	}
	return g.constant(Float16, shape, bytesOf(halves))
}
