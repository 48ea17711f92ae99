package graph

import (
	"math"
	"slices"
)

const toTheEnd = math.MaxInt32

// Reshape gives the same elements another shape, which must have the same symbols.
func (v *Value) Reshape(shape ...Dim) *Value {
	size, symbols := v.Shape.factors()
	newSize, newSymbols := Shape(shape).factors()
	mustFit(size == newSize && slices.Equal(symbols, newSymbols), "%v reshaped to %v", v.Shape, shape)
	return v.reshape(shape)
}

// Rows joins all axes but the last into one.
func (v *Value) Rows() *Value {
	leading := v.Shape[:len(v.Shape)-1]
	if len(leading) == 1 {
		return v
	}
	fixed, symbols := leading.factors()
	rows := Dim(fixed)
	if len(symbols) > 0 {
		rows = v.graph.derived("product", leading...)
	}
	return v.graph.apply("Reshape", Shape{rows, v.Shape.Last()}, nil, v, v.graph.indices(-1, int64(v.Shape.Last())))
}

func (v *Value) reshape(shape Shape) *Value {
	if slices.Equal(v.Shape, shape) {
		return v
	}
	sizes := make([]int64, len(shape)) // a zero keeps that axis as it is
	for i, d := range shape {
		if !d.symbolic() {
			sizes[i] = int64(d)
		} else if i >= len(v.Shape) || v.Shape[i] != d {
			return v.graph.apply("Reshape", shape, nil, v, v.graph.shapeValue(shape))
		}
	}
	return v.graph.apply("Reshape", shape, nil, v, v.graph.indices(sizes...))
}

// Transpose puts the axes in the given order.
func (v *Value) Transpose(order ...int) *Value {
	mustFit(len(order) == len(v.Shape), "%v in the order %v", v.Shape, order)
	shape := make(Shape, len(order))
	for i, axis := range order {
		shape[i] = v.Shape[axis]
	}
	return v.graph.apply("Transpose", shape, attributes{"perm": order}, v)
}

// Turned swaps the last two axes.
func (v *Value) Turned() *Value {
	order := make([]int, len(v.Shape))
	for i := range order {
		order[i] = i
	}
	slices.Reverse(order[len(order)-2:])
	return v.Transpose(order...)
}

// Expand repeats the axes of size 1 to fill a shape.
func (v *Value) Expand(shape ...Dim) *Value {
	return v.graph.apply("Expand", broadcast(v.Shape, shape), nil, v, v.graph.shapeValue(shape))
}

// Split cuts an axis into equal parts.
func (v *Value) Split(axis, parts int) []*Value {
	whole := v.Shape[v.Shape.axis(axis)]
	mustFit(!whole.symbolic() && int(whole)%parts == 0, "%v in %d parts", v.Shape, parts)
	split := &node{operator: "Split", inputs: []*Value{v}, attributes: attributes{"axis": axis, "num_outputs": parts}}
	return v.graph.add(split, v.kind, slices.Repeat([]Shape{v.Shape.with(axis, whole/Dim(parts))}, parts)...)
}

// Slice keeps the positions from first up to end along an axis of fixed size.
func (v *Value) Slice(axis int, first, end Dim) *Value {
	mustFit(0 <= first && first <= end && end <= v.Shape[v.Shape.axis(axis)], "%d to %d of %v", first, end, v.Shape)
	return v.slice(axis, int64(first), v.graph.indices(int64(end)), end-first)
}

// Head keeps the first positions along an axis. Their count may be a symbol.
func (v *Value) Head(axis int, count Dim) *Value {
	return v.slice(axis, 0, v.graph.sizeValue(count), count)
}

// Final keeps only the last position along an axis.
func (v *Value) Final(axis int) *Value {
	return v.slice(axis, -1, v.graph.indices(toTheEnd), 1)
}

// Delay moves everything later along an axis. Zeros come in, and the last positions fall off.
func (v *Value) Delay(axis int, by Dim) *Value {
	return v.pad(axis, by, 0).slice(axis, 0, v.graph.indices(int64(-by)), v.Shape[v.Shape.axis(axis)])
}

func (v *Value) pad(axis int, before, after Dim) *Value {
	axis = v.Shape.axis(axis)
	size := v.Shape[axis] + before + after
	if v.Shape[axis].symbolic() {
		size = v.graph.derived("padded", v.Shape[axis], before+after)
	}
	return v.padTo(axis, before, after, size)
}

func (v *Value) padTo(axis int, before, after, size Dim) *Value {
	amounts := make([]int64, 2*len(v.Shape))
	amounts[axis], amounts[len(v.Shape)+axis] = int64(before), int64(after)
	return v.graph.apply("Pad", v.Shape.with(axis, size), nil, v, v.graph.indices(amounts...))
}

func (v *Value) slice(axis int, first int64, end *Value, size Dim) *Value {
	g := v.graph
	return g.apply("Slice", v.Shape.with(axis, size), nil, v, g.indices(first), end, g.indices(int64(axis)))
}

// Gather picks positions along an axis.
func (v *Value) Gather(axis int, positions *Value) *Value {
	axis = v.Shape.axis(axis)
	shape := slices.Concat(v.Shape[:axis], positions.Shape, v.Shape[axis+1:])
	return v.graph.apply("Gather", shape, attributes{"axis": axis}, v, positions)
}

// Concat joins values along an axis. Only the last may have a symbol for its size there.
func Concat(axis int, parts ...*Value) *Value {
	if len(parts) == 1 {
		return parts[0]
	}
	first := parts[0].Shape
	var total Dim
	for _, part := range parts {
		size := part.Shape[first.axis(axis)]
		mustFit(!total.symbolic() && slices.Equal(part.Shape, first.with(axis, size)), "%v joined to %v", part.Shape, first)
		if size.symbolic() {
			total = part.graph.derived("padded", size, total)
		} else {
			total += size
		}
	}
	return parts[0].graph.apply("Concat", first.with(axis, total), attributes{"axis": axis}, parts...)
}
