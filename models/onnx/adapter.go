package onnx

import (
	"cmp"
	"slices"
)

// AdapterKind ranks adapters: WebGPU takes the highest.
type AdapterKind int

// The kinds of adapter, slowest first.
const (
	Software AdapterKind = iota
	Integrated
	Discrete
)

// Adapter is a graphics card, or a program that imitates one.
type Adapter struct {
	Name string
	Kind AdapterKind
}

// BestAdapter returns the adapter that WebGPU would take, if there is any.
func BestAdapter(adapters []Adapter) (Adapter, bool) {
	if len(adapters) == 0 {
		return Adapter{}, false
	}
	return slices.MaxFunc(adapters, func(a, b Adapter) int { return cmp.Compare(a.Kind, b.Kind) }), true
}
