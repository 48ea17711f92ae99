package graph

import "slices"

// Join has a differentiated graph take some parameters end to end, as one input of the given name, and give their gradients so too.
// That lets them stay on a graphics card, where a vector cannot be viewed in parts.
func (g *Graph) Join(name string, list []Parameter) {
	var size Dim
	for _, parameter := range list {
		size += Dim(parameter.Shape.Size())
	}
	whole, rest := g.Input(name, Float32, size), g.nodes
	take := func(from *[]*Value, name string) *Value {
		at := slices.IndexFunc(*from, func(v *Value) bool { return v.name == name })
		defer func() { *from = slices.Delete(*from, at, at+1) }()
		return (*from)[at]
	}
	g.nodes, size = nil, 0
	for _, parameter := range list {
		input, first := take(&g.inputs, parameter.Name), size
		size += Dim(parameter.Shape.Size())
		inputs := []*Value{whole.Slice(0, first, size), g.shapeValue(input.Shape)}
		g.nodes = append(g.nodes, &node{operator: "Reshape", inputs: inputs, outputs: []*Value{input}})
	}
	g.nodes = append(g.nodes, rest...)
	var gradients []*Value
	for _, parameter := range list {
		gradients = append(gradients, take(&g.outputs, GradientName(parameter.Name)).Reshape(Dim(parameter.Shape.Size())))
	}
	g.Output(GradientName(name), Concat(0, gradients...))
}

// SpellOutLogSoftmax puts plainer operators in its place, since WebGPU lacks it and would send every logit to the CPU and back.
func (g *Graph) SpellOutLogSoftmax() {
	before := g.nodes
	g.nodes = nil
	for _, n := range before {
		if n.operator == "LogSoftmax" {
			below := n.inputs[0].Sub(n.inputs[0].reduce("ReduceMax", -1))
			n = &node{operator: "Sub", inputs: []*Value{below, below.unary("Exp").Sum(-1).unary("Log")}, outputs: n.outputs}
		}
		g.nodes = append(g.nodes, n)
	}
}
