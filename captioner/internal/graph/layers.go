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
	if g.target.fused() {
		return g.apply("LayerNormalization", v.Shape, attributes{"epsilon": epsilon}, v, gain, bias)
	}
	return v.Sub(v.Mean(-1)).overRootMeanSquare(epsilon).Mul(gain).Add(bias)
}

// RMSNorm divides the last axis by its root mean square, then applies name.weight.
func (v *Value) RMSNorm(name string, epsilon float32) *Value {
	g := v.graph
	gain := g.Weight(name+".weight", v.Shape.Last())
	if g.target.fused() {
		return g.apply("SimplifiedLayerNormalization", v.Shape, attributes{"epsilon": epsilon, "axis": -1}, v, gain)
	}
	return v.overRootMeanSquare(epsilon).Mul(gain)
}

func (v *Value) overRootMeanSquare(epsilon float32) *Value {
	return v.Div(v.Mul(v).Mean(-1).Shift(epsilon).Sqrt())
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

// Convolution names a square convolution's parameters, Name.weight
// [Out, in, Kernel, Kernel] and, if it has one, Name.bias [Out].
type Convolution struct {
	Name                         string
	Out, Kernel, Stride, Padding Dim
	Bias                         bool
}

// Convolve applies a convolution to pictures of shape [batch, channels, height, width].
func (v *Value) Convolve(c Convolution) *Value {
	g := v.graph
	inputs := []*Value{v, g.Weight(c.Name+".weight", c.Out, v.Shape[1], c.Kernel, c.Kernel)}
	if c.Bias {
		inputs = append(inputs, g.Weight(c.Name+".bias", c.Out))
	}
	after := func(size Dim) Dim { return (size+2*c.Padding-c.Kernel)/c.Stride + 1 }
	with := attributes{"strides": Shape{c.Stride, c.Stride}.ints(), "pads": Shape{c.Padding, c.Padding, c.Padding, c.Padding}.ints()}
	return g.apply("Conv", Shape{v.Shape[0], c.Out, after(v.Shape[2]), after(v.Shape[3])}, with, inputs...)
}
