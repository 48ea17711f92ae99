package graph

import (
	"fmt"
	"slices"
)

// Dim is the size of one axis: a number, or a symbol from Graph.Symbol.
// Arithmetic on a symbol has no meaning.
type Dim int

// Symbol returns a size that is known only when the graph runs. Some input must have it.
func (g *Graph) Symbol(name string) Dim {
	if !slices.Contains(g.symbols, name) {
		g.symbols = append(g.symbols, name)
	}
	return Dim(-1 - slices.Index(g.symbols, name))
}

func (d Dim) symbolic() bool { return d < 0 }

func (g *Graph) symbolName(d Dim) string { return g.symbols[-1-d] }

// Shape is the size of each axis.
type Shape []Dim

// Last returns the size of the last axis.
func (s Shape) Last() Dim { return s[len(s)-1] }

// Size returns the number of elements in a shape with no symbols.
func (s Shape) Size() int {
	size, symbols := s.factors()
	mustFit(len(symbols) == 0, "%v has no fixed size", s)
	return size
}

// factors returns the product of the fixed sizes, and the symbols in order.
func (s Shape) factors() (fixed int, symbols []Dim) {
	fixed = 1
	for _, d := range s {
		if d.symbolic() {
			symbols = append(symbols, d)
		} else {
			fixed *= int(d)
		}
	}
	slices.Sort(symbols)
	return fixed, symbols
}

// axis counts a negative axis from the end.
func (s Shape) axis(axis int) int { return (axis + len(s)) % len(s) }

// with returns a copy in which one axis has another size.
func (s Shape) with(axis int, size Dim) Shape {
	changed := slices.Clone(s)
	changed[s.axis(axis)] = size
	return changed
}

// Ints returns the sizes of a shape with no symbols.
func (s Shape) Ints() []int {
	sizes := make([]int, len(s))
	for i, d := range s {
		sizes[i] = int(d)
	}
	return sizes
}

// broadcast follows NumPy's rule.
func broadcast(a, b Shape) Shape {
	if len(a) < len(b) {
		a, b = b, a
	}
	joined := slices.Clone(a)
	for i, d := range b {
		at := &joined[len(a)-len(b)+i]
		mustFit(*at == d || *at == 1 || d == 1, "%v with %v", a, b)
		if d != 1 {
			*at = d
		}
	}
	return joined
}

// measure notes where the size of each new symbol can be read.
func (g *Graph) measure(v *Value) {
	for _, d := range v.Shape {
		if d.symbolic() && g.measured[d] == nil {
			g.measured[d] = v
		}
	}
}

// derived names a size that follows from symbols, such as their product.
func (g *Graph) derived(how string, from ...Dim) Dim { return g.Symbol(fmt.Sprint(how, from)) }

// shapeValue returns a shape as a tensor.
func (g *Graph) shapeValue(shape Shape) *Value {
	sizes := make([]*Value, len(shape))
	for i, d := range shape {
		sizes[i] = g.sizeValue(d)
	}
	return Concat(0, sizes...)
}

func (g *Graph) sizeValue(d Dim) *Value {
	if !d.symbolic() {
		return g.indices(int64(d))
	}
	source := g.measured[d]
	mustFit(source != nil, "nothing has the size %s", g.symbolName(d))
	axis := slices.Index(source.Shape, d)
	return g.add(&node{operator: "Shape", inputs: []*Value{source}, attributes: attributes{"start": axis, "end": axis + 1}}, Int64, Shape{1})[0]
}
