package graph

import "slices"

// Weights supplies a model's parameters.
type Weights interface {
	// Load returns the parameter of that name, or an error if it has another shape.
	Load(name string, shape []int) ([]float32, error)
}

// Parameter is a named tensor of a model.
type Parameter struct {
	Name  string
	Shape Shape
	// Statistic marks what was measured in the first training, and is never learned again.
	Statistic bool
}

// Learn makes the parameters that are picked inputs of the graph, under their
// own names, so that they can change between runs. Call it before any layer.
func (g *Graph) Learn(picked func(name string) bool) { g.learns = picked }

func (g *Graph) learned(name string) bool { return g.learns != nil && g.learns(name) }

// Weight returns a parameter as it is stored.
func (g *Graph) Weight(name string, shape ...Dim) *Value {
	if !g.learned(name) {
		return g.statistic(name, shape...)
	}
	if at := slices.IndexFunc(g.parameters, func(v *Value) bool { return v.name == name }); at >= 0 {
		return g.parameters[at]
	}
	g.parameters = append(g.parameters, g.Input(name, Float32, shape...))
	return g.parameters[len(g.parameters)-1]
}

func (g *Graph) statistic(name string, shape ...Dim) *Value {
	if g.frozen == nil {
		g.frozen = map[string]*Value{}
	}
	if g.frozen[name] == nil {
		g.frozen[name] = Constant(g, g.load(name, shape...), shape...)
	}
	return g.frozen[name]
}

func (g *Graph) load(name string, shape ...Dim) []float32 {
	abandonOn(g.cancelled())
	values, err := g.weights.Load(name, Shape(shape).Ints())
	abandonOn(err)
	return values
}

// Survey lists the parameters that a model uses, with no need for their values.
func Survey(build func(*Graph)) []Parameter {
	var found survey
	g := &Graph{target: Plain, weights: &found, cancelled: func() error { return nil }, measured: map[Dim]*Value{}}
	g.Learn(func(string) bool { return true })
	build(g)
	for _, parameter := range g.parameters {
		found = append(found, Parameter{Name: parameter.name, Shape: parameter.Shape})
	}
	return found
}

// survey is asked only for statistics, since all else is learned.
type survey []Parameter

func (s *survey) Load(name string, sizes []int) ([]float32, error) {
	shape := make(Shape, len(sizes))
	for i, size := range sizes {
		shape[i] = Dim(size)
	}
	*s = append(*s, Parameter{Name: name, Shape: shape, Statistic: true})
	return make([]float32, shape.Size()), nil
}
