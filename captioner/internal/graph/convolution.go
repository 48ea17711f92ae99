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
	with := w.attributes()
	unreached := func(size Dim) Dim { return (size + 2*w.Padding - w.Kernel) % w.Stride }
	with["output_padding"] = Shape{unreached(x.Shape[2]), unreached(x.Shape[3])}.Ints()
	dx := g.apply("ConvTranspose", x.Shape, with, dy, filters)

	// What each tap of the filter saw, side by side, makes the filters' gradient one matrix product.
	seen := x.Transpose(0, 2, 3, 1)
	if w.Padding > 0 {
		seen = seen.pad(1, w.Padding, w.Padding).pad(2, w.Padding, w.Padding)
	}
	byPlace := dy.Transpose(0, 2, 3, 1).Rows()
	dFilters := gemm(byPlace, true, Concat(-1, seen.taps(w, 1, dy.Shape[2], dy.Shape[3])...).Rows(), false).
		Reshape(filters.Shape[0], w.Kernel*w.Kernel, filters.Shape[1]).Turned().Reshape(filters.Shape...)
	return []*Value{dx, dFilters, sumTo(byPlace, n.inputs[2].Shape)}
}

// maxPoolGradients finds each window's largest value again, as WebGPU's pooling does not say where it was. Ties share.
func maxPoolGradients(n *node, dy *Value) []*Value {
	g, x, w := dy.graph, n.inputs[0], windowOf(n)
	height, width, places := dy.Shape[2], dy.Shape[3], w.Kernel*w.Kernel
	planes := g.derived("product", x.Shape[:2]...)
	byPlane := func(v *Value) *Value {
		return g.apply("Reshape", Shape{planes, 1, v.Shape[2], v.Shape[3]}, nil, v, g.indices(-1, 1, int64(v.Shape[2]), int64(v.Shape[3])))
	}
	margin := w.Padding + w.Stride // room for a window that overhangs
	padded := g.apply("Pad", Shape{planes, 1, x.Shape[2] + w.Padding + margin, x.Shape[3] + w.Padding + margin}, nil,
		byPlane(x), g.indices(0, 0, int64(w.Padding), int64(w.Padding), 0, 0, int64(margin), int64(margin)), g.Scalar(-1e6))
	won := byPlane(n.outputs[0]).Sub(Concat(1, padded.taps(w, 2, height, width)...)).step().Scale(-1).Shift(1)

	// A filter for each place in the window puts its share back there.
	identity := make([]float32, places*places)
	for place := range places {
		identity[place*places+place] = 1
	}
	unpadded := Window{Kernel: w.Kernel, Stride: w.Stride}
	spread := g.apply("ConvTranspose", Shape{planes, 1, (height-1)*w.Stride + w.Kernel, (width-1)*w.Stride + w.Kernel}, unpadded.attributes(),
		won.Mul(byPlane(dy).Div(won.Sum(1))), Constant(g, identity, places, 1, w.Kernel, w.Kernel))
	spread = spread.pad(2, 0, w.Stride).pad(3, 0, w.Stride).Slice(2, w.Padding, w.Padding+x.Shape[2]).Slice(3, w.Padding, w.Padding+x.Shape[3])
	return []*Value{g.apply("Reshape", x.Shape, nil, spread, g.shapeValue(x.Shape))}
}

// taps returns what each place in a window sees of a padded picture, whose rows are along axis and columns along the next.
func (v *Value) taps(w Window, axis int, height, width Dim) (taps []*Value) {
	g, stride := v.graph, int64(w.Stride)
	for place := range w.Kernel * w.Kernel {
		top, left := int64(place/w.Kernel), int64(place%w.Kernel)
		ends := g.indices(top+int64(height-1)*stride+1, left+int64(width-1)*stride+1)
		taps = append(taps, g.apply("Slice", v.Shape.with(axis, height).with(axis+1, width), nil,
			v, g.indices(top, left), ends, g.indices(int64(axis), int64(axis+1)), g.indices(stride, stride)))
	}
	return taps
}
