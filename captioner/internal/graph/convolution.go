package graph

// Window is a square that slides over a picture.
type Window struct {
	Kernel, Stride, Padding Dim
	// Overhang keeps a last window that runs past the edge. Only pooling has it.
	Overhang bool
}

func (w Window) after(size Dim) Dim {
	span := size + 2*w.Padding - w.Kernel
	if w.Overhang {
		span += w.Stride - 1
	}
	return span/w.Stride + 1
}

func (w Window) attributes() attributes {
	return attributes{
		"kernel_shape": Shape{w.Kernel, w.Kernel}.Ints(),
		"strides":      Shape{w.Stride, w.Stride}.Ints(),
		"pads":         Shape{w.Padding, w.Padding, w.Padding, w.Padding}.Ints(),
	}
}

func windowOf(n *node) Window {
	first := func(name string) Dim { return Dim(attribute[[]int](n, name)[0]) }
	return Window{Kernel: first("kernel_shape"), Stride: first("strides"), Padding: first("pads")}
}

// Convolution names a convolution's parameters. Name.weight is [Out, in, Kernel, Kernel].
type Convolution struct {
	Window
	Name string
	Out  Dim
	// Norm names a batch normalisation that follows, with its stored
	// statistics. Without one there is Name.bias.
	Norm    string
	Epsilon float32
}

// Convolve applies a convolution to pictures of shape [batch, channels, height, width].
func (v *Value) Convolve(c Convolution) *Value {
	g := v.graph
	filters := g.Weight(c.Name+".weight", c.Out, v.Shape[1], c.Kernel, c.Kernel)
	var bias *Value
	if c.Norm == "" {
		bias = g.Weight(c.Name+".bias", c.Out)
	} else { // folded into the filters, which are far smaller than the pictures
		gain := g.Weight(c.Norm+".weight", c.Out).Div(g.statistic(c.Norm+".running_var", c.Out).Shift(c.Epsilon).Sqrt())
		bias = g.Weight(c.Norm+".bias", c.Out).Sub(g.statistic(c.Norm+".running_mean", c.Out).Mul(gain))
		filters = filters.Mul(gain.Reshape(c.Out, 1, 1, 1))
	}
	return g.apply("Conv", Shape{v.Shape[0], c.Out, c.after(v.Shape[2]), c.after(v.Shape[3])}, c.attributes(), v, filters, bias)
}

// MaxPool keeps the largest value in each window.
func (v *Value) MaxPool(w Window) *Value {
	with := w.attributes()
	if w.Overhang {
		with["ceil_mode"] = 1
	}
	return v.graph.apply("MaxPool", Shape{v.Shape[0], v.Shape[1], w.after(v.Shape[2]), w.after(v.Shape[3])}, with, v)
}

// Cells turns [batch, channels, height, width] into [batch, height × width, channels].
func (v *Value) Cells() *Value {
	return v.Reshape(v.Shape[0], v.Shape[1], v.Shape[2]*v.Shape[3]).Turned()
}

func convolutionGradients(n *node, dy *Value) []*Value {
	g, x, filters, w := dy.graph, n.inputs[0], n.inputs[1], windowOf(n)
	height, width := dy.Shape[2], dy.Shape[3]

	with := w.attributes()
	unreached := func(size Dim) Dim { return (size + 2*w.Padding - w.Kernel) % w.Stride }
	with["output_padding"] = Shape{unreached(x.Shape[2]), unreached(x.Shape[3])}.Ints()
	dx := g.apply("ConvTranspose", x.Shape, with, dy, filters)

	// What each tap of the filter saw, side by side, makes the filters' gradient one matrix product.
	seen := x.Transpose(0, 2, 3, 1)
	if w.Padding > 0 {
		seen = seen.pad(1, w.Padding, w.Padding).pad(2, w.Padding, w.Padding)
	}
	var taps []*Value
	for tap := range w.Kernel * w.Kernel {
		top, left, stride := int64(tap/w.Kernel), int64(tap%w.Kernel), int64(w.Stride)
		ends := g.indices(top+int64(height-1)*stride+1, left+int64(width-1)*stride+1)
		taps = append(taps, g.apply("Slice", Shape{x.Shape[0], height, width, x.Shape[1]}, nil,
			seen, g.indices(top, left), ends, g.indices(1, 2), g.indices(stride, stride)))
	}
	byPlace := dy.Transpose(0, 2, 3, 1).Rows()
	dFilters := gemm(byPlace, true, Concat(-1, taps...).Rows(), false).
		Reshape(filters.Shape[0], w.Kernel*w.Kernel, filters.Shape[1]).Turned().Reshape(filters.Shape...)
	return []*Value{dx, dFilters, sumTo(byPlace, n.inputs[2].Shape)}
}

func maxPoolGradients(n *node, dy *Value) []*Value {
	g, x := dy.graph, n.inputs[0]
	winners := g.addOutput(n, Int64, dy.Shape) // counted over the whole tensor
	flat := func(v *Value) *Value {
		return g.apply("Reshape", Shape{g.derived("product", v.Shape...)}, nil, v, g.indices(-1))
	}
	return []*Value{flat(g.Zeros(x.Shape...)).scatterAdd(0, flat(winners), flat(dy)).reshape(x.Shape)}
}
