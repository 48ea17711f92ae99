package graph

import "slices"

// Add returns v + other.
func (v *Value) Add(other *Value) *Value { return v.binary("Add", other) }

// Sub returns v - other.
func (v *Value) Sub(other *Value) *Value { return v.binary("Sub", other) }

// Mul returns v × other, element by element.
func (v *Value) Mul(other *Value) *Value { return v.binary("Mul", other) }

// Div returns v ÷ other, element by element.
func (v *Value) Div(other *Value) *Value { return v.binary("Div", other) }

// Scale returns v × factor.
func (v *Value) Scale(factor float32) *Value { return v.Mul(v.graph.Scalar(factor)) }

// Shift returns v + amount.
func (v *Value) Shift(amount float32) *Value { return v.Add(v.graph.Scalar(amount)) }

// Sqrt returns the square root of each element.
func (v *Value) Sqrt() *Value { return v.unary("Sqrt") }

// Tanh returns the hyperbolic tangent of each element.
func (v *Value) Tanh() *Value { return v.unary("Tanh") }

// Sigmoid returns the logistic function of each element.
func (v *Value) Sigmoid() *Value { return v.unary("Sigmoid") }

// ReLU replaces each negative element by zero.
func (v *Value) ReLU() *Value { return v.unary("Relu") }

// Softmax turns the last axis into probabilities.
func (v *Value) Softmax() *Value { return v.unary("Softmax") }

// Mean averages over one axis, which stays, with size 1.
func (v *Value) Mean(axis int) *Value { return v.reduce("ReduceMean", axis) }

// Sum adds over axes, which stay, with size 1.
func (v *Value) Sum(axes ...int) *Value { return v.reduce("ReduceSum", axes...) }

// MatMul multiplies the matrices in the last two axes.
func (v *Value) MatMul(other *Value) *Value {
	a, b := v.Shape, other.Shape
	mustFit(a.Last() == b[len(b)-2], "the product of %v and %v", a, b)
	shape := slices.Concat(broadcast(a[:len(a)-2], b[:len(b)-2]), Shape{a[len(a)-2], b.Last()})
	return v.graph.apply("MatMul", shape, nil, v, other)
}

func (v *Value) cast(kind Type) *Value {
	if v.kind == kind {
		return v
	}
	return v.graph.add(&node{operator: "Cast", inputs: []*Value{v}, attributes: attributes{"to": int(kind)}}, kind, v.Shape)[0]
}

func (v *Value) unary(operator string) *Value { return v.graph.apply(operator, v.Shape, nil, v) }

func (v *Value) binary(operator string, other *Value) *Value {
	return v.graph.apply(operator, broadcast(v.Shape, other.Shape), nil, v, other)
}

func (v *Value) reduce(operator string, axes ...int) *Value {
	shape, listed := v.Shape, make([]int64, len(axes))
	for i, axis := range axes {
		shape, listed[i] = shape.with(axis, 1), int64(v.Shape.axis(axis))
	}
	return v.graph.apply(operator, shape, nil, v, v.graph.indices(listed...))
}

// gemm multiplies two matrices, either of which may be read transposed at no cost.
func gemm(a *Value, turnA bool, b *Value, turnB bool, bias ...*Value) *Value {
	flag := map[bool]int{true: 1}
	mustFit(a.Shape[1-flag[turnA]] == b.Shape[flag[turnB]], "the product of %v and %v", a.Shape, b.Shape)
	shape := Shape{a.Shape[flag[turnA]], b.Shape[1-flag[turnB]]}
	return a.graph.apply("Gemm", shape, attributes{"transA": flag[turnA], "transB": flag[turnB]}, append([]*Value{a, b}, bias...)...)
}
