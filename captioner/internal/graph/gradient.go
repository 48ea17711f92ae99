package graph

import (
	"fmt"
	"slices"
)

// GradientName is the output that holds a parameter's gradient.
func GradientName(parameter string) string { return "gradient/" + parameter }

// Differentiate adds an output for each learned parameter: the gradient of the sum of loss's elements.
func (g *Graph) Differentiate(loss *Value) {
	forward, varies := slices.Clone(g.nodes), g.dependents(g.parameters)
	gradients := map[*Value]*Value{loss: g.Scalar(1).Expand(loss.Shape...)}
	uses := map[*Value][]use{}
	accumulate := func(of, part *Value) {
		if earlier := gradients[of]; earlier != nil {
			part = earlier.Add(part)
		}
		gradients[of] = part
	}
	for _, n := range slices.Backward(forward) {
		if !slices.ContainsFunc(n.outputs, func(v *Value) bool { return varies[v] && gradients[v] != nil }) {
			continue
		}
		for i, part := range n.backward(gradients) {
			input := n.inputs[i]
			if !varies[input] {
				continue
			}
			if earlier := uses[input]; n.operator == "Gemm" && i == 1 && slices.Contains(g.parameters, input) &&
				(earlier == nil || slices.Equal(earlier[0].x.Shape, n.inputs[0].Shape)) {
				uses[input] = append(earlier, use{n.inputs[0], gradients[n.outputs[0]]})
				continue
			}
			mustFit(slices.Equal(part.Shape, input.Shape), "%s's gradient %v, for %v", n.operator, part.Shape, input.Shape)
			accumulate(input, part)
		}
	}
	for _, parameter := range g.parameters {
		if uses[parameter] != nil {
			accumulate(parameter, weightGradient(uses[parameter]))
		}
		mustFit(gradients[parameter] != nil, "the loss does not depend on %s", parameter.name)
		g.Output(GradientName(parameter.name), gradients[parameter])
	}
}

// use is a linear layer's input, and the gradient of its output.
type use struct{ x, dy *Value }

// weightGradient takes all the uses of a weight in one product. An LSTM's would otherwise need a thin product and a large sum for each word.
func weightGradient(uses []use) *Value {
	if len(uses) == 1 {
		return gemm(uses[0].dy, true, uses[0].x, false)
	}
	stacked := func(v *Value) *Value { return v.reshape(Shape{1, v.Shape[0], v.Shape[1]}) }
	var xs, dys []*Value
	for _, one := range uses {
		xs, dys = append(xs, stacked(one.x)), append(dys, stacked(one.dy))
	}
	return gemm(Concat(0, dys...).Rows(), true, Concat(0, xs...).Rows(), false)
}

// dependents returns the values that change when any of sources does.
func (g *Graph) dependents(sources []*Value) map[*Value]bool {
	varies := map[*Value]bool{}
	for _, source := range sources {
		varies[source] = true
	}
	for _, n := range g.nodes {
		changes := slices.ContainsFunc(n.inputs, func(v *Value) bool { return varies[v] })
		for _, output := range n.outputs {
			varies[output] = changes && output.kind == Float32
		}
	}
	return varies
}

// backward returns the gradients of a node's first inputs. Those that are not wanted are pruned later.
func (n *node) backward(gradients map[*Value]*Value) []*Value {
	if n.operator != "Split" {
		return n.chain(gradients[n.outputs[0]])
	}
	parts := make([]*Value, len(n.outputs))
	for i, output := range n.outputs {
		if parts[i] = gradients[output]; parts[i] == nil {
			parts[i] = output.graph.Zeros(output.Shape...)
		}
	}
	return []*Value{Concat(attribute[int](n, "axis"), parts...)}
}

// chain applies the chain rule to a node with the input x and the output y.
func (n *node) chain(dy *Value) []*Value {
	x, y := n.inputs[0], n.outputs[0]
	other := n.inputs[len(n.inputs)-1]
	switch n.operator {
	case "Add":
		return []*Value{sumTo(dy, x.Shape), sumTo(dy, other.Shape)}
	case "Sub":
		return []*Value{sumTo(dy, x.Shape), sumTo(dy, other.Shape).Scale(-1)}
	case "Mul":
		return []*Value{sumTo(dy.Mul(other), x.Shape), sumTo(dy.Mul(x), other.Shape)}
	case "Div":
		share := dy.Div(other)
		return []*Value{sumTo(share, x.Shape), sumTo(share.Mul(y), other.Shape).Scale(-1)}
	case "Sqrt":
		return []*Value{dy.Div(y).Scale(0.5)}
	case "Tanh":
		return []*Value{dy.Sub(dy.Mul(y).Mul(y))}
	case "Sigmoid":
		return []*Value{dy.Mul(y.Sub(y.Mul(y)))}
	case "Relu":
		return []*Value{dy.Mul(y.step())}
	case "Softmax":
		return []*Value{y.Mul(dy.Sub(dy.Mul(y).Sum(-1)))}
	case "LogSoftmax":
		return []*Value{dy.Sub(y.unary("Exp").Mul(dy.Sum(-1)))}
	case "ReduceSum":
		return []*Value{dy.Expand(x.Shape...)}
	case "ReduceMean":
		count := x.Shape[other.numbers[0]]
		mustFit(!count.symbolic(), "the gradient of a mean over %v", x.Shape)
		return []*Value{dy.Scale(1 / float32(count)).Expand(x.Shape...)}
	case "MatMul":
		return []*Value{sumTo(dy.MatMul(other.Turned()), x.Shape), sumTo(x.Turned().MatMul(dy), other.Shape)}
	case "Gemm": // as learnedLinear makes it
		weights := n.inputs[1]
		return []*Value{gemm(dy, false, weights, false), gemm(dy, true, x, false), sumTo(dy, weights.Shape[:1])}[:len(n.inputs)]
	case "LayerNormalization":
		return layerNormGradients(n, dy)
	case "Conv":
		return convolutionGradients(n, dy)
	case "MaxPool":
		return maxPoolGradients(n, dy)
	default:
		return n.putBack(dy)
	}
}

// putBack is the chain rule for operators that only move elements.
func (n *node) putBack(dy *Value) []*Value {
	g, x := dy.graph, n.inputs[0]
	switch n.operator {
	case "Reshape":
		return []*Value{dy.reshape(x.Shape)}
	case "Expand":
		return []*Value{sumTo(dy, x.Shape)}
	case "Transpose":
		back := make([]int, len(x.Shape))
		for to, from := range attribute[[]int](n, "perm") {
			back[from] = to
		}
		return []*Value{dy.Transpose(back...)}
	case "Concat":
		axis, parts, first := dy.Shape.axis(attribute[int](n, "axis")), make([]*Value, len(n.inputs)), Dim(0)
		for i, part := range n.inputs {
			size, end := part.Shape[axis], int64(toTheEnd)
			if !size.symbolic() {
				end = int64(first + size)
			}
			parts[i] = dy.slice(axis, int64(first), g.indices(end), size)
			first += size
		}
		return parts
	case "Slice":
		first, end, axis := Dim(n.inputs[1].numbers[0]), Dim(n.inputs[2].numbers[0]), x.Shape.axis(int(n.inputs[3].numbers[0]))
		after := -end
		if end >= 0 {
			mustFit(first >= 0 && !x.Shape[axis].symbolic(), "the gradient of a slice of %v", x.Shape)
			after += x.Shape[axis]
		}
		return []*Value{dy.padTo(axis, first, after, x.Shape[axis])}
	case "Pad": // as Delay makes it
		axis := slices.IndexFunc(n.inputs[1].numbers, func(amount int64) bool { return amount > 0 })
		return []*Value{dy.slice(axis, n.inputs[1].numbers[axis], g.indices(toTheEnd), x.Shape[axis])}
	case "Gather":
		mustFit(len(x.Shape) == 2 && attribute[int](n, "axis") == 0, "the gradient of a look-up in %v", x.Shape)
		rows := dy.Rows()
		return []*Value{g.Zeros(x.Shape...).scatterAdd(0, n.inputs[1].reshape(rows.Shape.with(1, 1)).Expand(rows.Shape...), rows)}
	case "GatherElements":
		return []*Value{g.Zeros(x.Shape...).scatterAdd(attribute[int](n, "axis"), n.inputs[1], dy)}
	}
	panic(fmt.Sprintf("graph: %s has no gradient; build for the target %s", n.operator, Plain))
}

func layerNormGradients(n *node, dy *Value) []*Value {
	g, x, gain := dy.graph, n.inputs[0], n.inputs[1]
	mean, inverse := g.addOutput(n, Float32, x.Shape.with(-1, 1)), g.addOutput(n, Float32, x.Shape.with(-1, 1))
	normal, dNormal := x.Sub(mean).Mul(inverse), dy.Mul(gain)
	dx := dNormal.Sub(dNormal.Mean(-1)).Sub(normal.Mul(dNormal.Mul(normal).Mean(-1))).Mul(inverse)
	return []*Value{dx, sumTo(dy.Mul(normal), gain.Shape), sumTo(dy, gain.Shape)}
}

// step is 1 above zero, and otherwise 0. A sigmoid this steep is one operator that every device has.
func (v *Value) step() *Value {
	return v.graph.apply("HardSigmoid", v.Shape, attributes{"alpha": float32(1e30), "beta": float32(0)}, v)
}

// sumTo undoes broadcasting.
func sumTo(v *Value, shape Shape) *Value {
	var axes []int
	for axis, size := range v.Shape {
		if own := axis - len(v.Shape) + len(shape); size != 1 && (own < 0 || shape[own] == 1) {
			axes = append(axes, axis)
		}
	}
	if axes != nil {
		v = v.Sum(axes...)
	}
	return v.reshape(shape)
}

func (v *Value) scatterAdd(axis int, positions, amounts *Value) *Value {
	return v.graph.apply("ScatterElements", v.Shape, attributes{"axis": axis, "reduction": "add"}, v, positions, amounts)
}

func attribute[T int | []int](n *node, name string) T {
	value, found := n.attributes[name].(T)
	mustFit(found, "%s has no %s", n.operator, name)
	return value
}
