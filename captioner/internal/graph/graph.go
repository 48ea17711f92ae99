// Package graph writes ONNX. A model is written once, in layers with symbolic
// shapes, and a Target lowers each layer to the operators that suit training,
// a CPU or a GPU.
//
// A shape that does not fit is a fault in the model's code, and panics. Faults
// in files end the build, and Write returns them.
package graph

import (
	"fmt"
	"slices"
	"unsafe"

	"descry/models/onnx"
)

// Type is an ONNX element type.
type Type int

// The element types, by ONNX's numbers.
const (
	Float32 Type = 1
	Uint8   Type = 2
	Int8    Type = 3
	Int32   Type = 6
	Int64   Type = 7
	Float16 Type = 10
)

// Graph is a model under construction.
type Graph struct {
	target    Target
	weights   Weights
	data      *dataFile
	cancelled func() error

	names     int
	symbols   []string
	measured  map[Dim]*Value // a value that has each symbol
	inputs    []*Value
	outputs   []*Value
	constants []constant
	nodes     []*node

	learns     func(name string) bool
	parameters []*Value
	frozen     map[string]*Value
	adapter    Adapter
	hadamard   *Value
}

// Value is a tensor in a graph.
type Value struct {
	Shape Shape

	graph *Graph
	name  string
	kind  Type
	// numbers holds a constant list of axes or positions, for gradients to read.
	numbers []int64
}

type node struct {
	domain, operator string
	inputs, outputs  []*Value // a nil input is an optional one left out
	attributes       attributes
}

// attributes holds int, float32, string and []int values by name.
type attributes map[string]any

// microsoft is the domain of ONNX Runtime's own operators.
const microsoft = "com.microsoft"

// Input declares an input of the graph.
func (g *Graph) Input(name string, kind Type, shape ...Dim) *Value {
	input := &Value{Shape: shape, graph: g, name: name, kind: kind}
	g.inputs = append(g.inputs, input)
	g.measure(input)
	return input
}

// Output declares an output of the graph.
func (g *Graph) Output(name string, value *Value) {
	// Renaming saves a copy, and lets an operator write straight into the caller's memory.
	if slices.Contains(g.inputs, value) || slices.Contains(g.outputs, value) {
		value = g.apply("Identity", value.Shape, nil, value)
	}
	value.name = name
	g.outputs = append(g.outputs, value)
}

// Constant puts fixed values in the graph.
func Constant[T float32 | uint8 | int8 | int32 | int64](g *Graph, values []T, shape ...Dim) *Value {
	var kind Type
	switch any(values).(type) {
	case []float32:
		kind = Float32
	case []uint8:
		kind = Uint8
	case []int8:
		kind = Int8
	case []int32:
		kind = Int32
	case []int64:
		kind = Int64
	}
	mustFit(Shape(shape).Size() == len(values), "%d values in the shape %v", len(values), shape)
	return g.constant(kind, shape, bytesOf(values))
}

// Scalar is a float32 constant with no dimensions.
func (g *Graph) Scalar(value float32) *Value { return Constant(g, []float32{value}) }

// Zeros is a float32 tensor of zeros.
func (g *Graph) Zeros(shape ...Dim) *Value { return g.Scalar(0).Expand(shape...) }

func (g *Graph) indices(values ...int64) *Value {
	list := Constant(g, values, Dim(len(values)))
	list.numbers = values
	return list
}

func (g *Graph) constant(kind Type, shape Shape, raw []byte) *Value {
	stored := constant{value: g.newValue(kind, shape)}
	if len(raw) < smallestExternal {
		stored.inline = slices.Clone(raw)
	} else {
		stored.external = g.data.append(raw)
	}
	g.constants = append(g.constants, stored)
	return stored.value
}

// bytesOf views numbers as ONNX's little-endian bytes, the order of every platform that the runtime ships for.
func bytesOf[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

func (g *Graph) newValue(kind Type, shape Shape) *Value {
	g.names++
	return &Value{Shape: shape, graph: g, name: fmt.Sprint("v", g.names), kind: kind}
}

// apply adds a standard operator whose one output has the type of its first input.
func (g *Graph) apply(operator string, shape Shape, with attributes, inputs ...*Value) *Value {
	return g.add(&node{operator: operator, inputs: inputs, attributes: with}, inputs[0].kind, shape)[0]
}

// add appends a node, with one output for each shape.
func (g *Graph) add(n *node, kind Type, shapes ...Shape) []*Value {
	for _, shape := range shapes {
		g.measure(g.addOutput(n, kind, shape))
	}
	g.nodes = append(g.nodes, n)
	return n.outputs
}

func (g *Graph) addOutput(n *node, kind Type, shape Shape) *Value {
	n.outputs = append(n.outputs, g.newValue(kind, shape))
	return n.outputs[len(n.outputs)-1]
}

// prune drops the nodes and constants that no output needs.
func (g *Graph) prune() {
	needed := map[*Value]bool{}
	for _, output := range g.outputs {
		needed[output] = true
	}
	unneeded := func(n *node) bool {
		return !slices.ContainsFunc(n.outputs, func(v *Value) bool { return needed[v] })
	}
	for _, n := range slices.Backward(g.nodes) {
		if !unneeded(n) {
			for _, input := range n.inputs {
				needed[input] = true
			}
		}
	}
	g.nodes = slices.DeleteFunc(g.nodes, unneeded)
	g.constants = slices.DeleteFunc(g.constants, func(c constant) bool { return !needed[c.value] })
}

func (g *Graph) signature() onnx.Signature {
	names := func(values []*Value) (all []string) {
		for _, value := range values {
			all = append(all, value.name)
		}
		return all
	}
	return onnx.Signature{Inputs: names(g.inputs), Outputs: names(g.outputs)}
}

func mustFit(fits bool, format string, details ...any) {
	if !fits {
		panic("graph: shapes do not fit: " + fmt.Sprintf(format, details...))
	}
}
