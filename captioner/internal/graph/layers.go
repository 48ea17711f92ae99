package graph

import "math"

// Embedding looks up each id in the table name.weight.
func (v *Value) Embedding(name string, count, width Dim) *Value {
	g := v.graph
	if g.target.quantised() {
		return g.halved(g.load(name+".weight", count, width), count, width).Gather(0, v).cast(Float32)
	}
	return g.Weight(name+".weight", count, width).Gather(0, v)
}

// LayerNorm normalises the last axis, then applies name.weight and name.bias.
func (v *Value) LayerNorm(name string, epsilon float32) *Value {
	g := v.graph
	gain, bias := g.Weight(name+".weight", v.Shape.Last()), g.Weight(name+".bias", v.Shape.Last())
	return g.apply("LayerNormalization", v.Shape, attributes{"epsilon": epsilon}, v, gain, bias)
}

// RMSNorm divides the last axis by its root mean square, then applies name.weight.
func (v *Value) RMSNorm(name string, epsilon float32) *Value {
	g := v.graph
	gain := g.Weight(name+".weight", v.Shape.Last())
	if g.target.fused() {
		return g.apply("SimplifiedLayerNormalization", v.Shape, attributes{"epsilon": epsilon, "axis": -1}, v, gain)
	}
	return v.Div(v.Mul(v).Mean(-1).Shift(epsilon).Sqrt()).Mul(gain)
}

// GELU is the Gaussian error linear unit, in its tanh form.
func (v *Value) GELU() *Value {
	if v.graph.target.fused() {
		return v.graph.add(&node{domain: microsoft, operator: "FastGelu", inputs: []*Value{v}}, Float32, v.Shape)[0]
	}
	inner := v.Add(v.Mul(v).Mul(v).Scale(0.044715)).Scale(float32(math.Sqrt(2 / math.Pi)))
	return v.Scale(0.5).Mul(inner.Tanh().Shift(1))
}

// SiLU is v × sigmoid(v). The runtime fuses it by itself.
func (v *Value) SiLU() *Value { return v.Mul(v.Sigmoid()) }

// CrossEntropy takes logits [tokens, vocabulary], and targets and weights
// [tokens, 1]. It returns the weighted sum of negative log-likelihoods, [1, 1].
func (v *Value) CrossEntropy(targets, weights *Value) *Value {
	likelihoods := v.graph.apply("GatherElements", targets.Shape, attributes{"axis": 1}, v.unary("LogSoftmax"), targets)
	return likelihoods.Mul(weights).Sum(0).Scale(-1)
}
