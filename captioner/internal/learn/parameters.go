// Package learn is the arithmetic of training: the loss and its gradients on
// one device or several, and Adam. All of it runs as ONNX graphs.
package learn

import (
	"fmt"
	"hash/crc64"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// Parameters is a network's weights end to end in one vector, with the optimiser's vectors of the same length.
type Parameters struct {
	List []graph.Parameter
	// Weights is what training changes, and Average a moving average of it.
	Weights, Average []float32
	// First and Second are Adam's moments, after Updates updates.
	First, Second []float32
	Updates       int
	// Rate is the learning rate.
	Rate float64

	offsets    map[string]int
	statistics map[string][]float32
}

// NewParameters loads the listed parameters.
func NewParameters(list []graph.Parameter, from graph.Weights) (*Parameters, error) {
	p, size := &Parameters{offsets: map[string]int{}, statistics: map[string][]float32{}}, 0
	for _, parameter := range list {
		if !parameter.Statistic {
			p.List, p.offsets[parameter.Name] = append(p.List, parameter), size
			size += parameter.Shape.Size()
		}
	}
	p.Weights, p.First, p.Second = make([]float32, size), make([]float32, size), make([]float32, size)
	for _, parameter := range list {
		values, err := from.Load(parameter.Name, parameter.Shape.Ints())
		if err != nil {
			return nil, err
		}
		if parameter.Statistic {
			p.statistics[parameter.Name] = values
		} else {
			copy(p.Weights[p.offsets[parameter.Name]:], values)
		}
	}
	p.Average = slices.Clone(p.Weights)
	return p, nil
}

// Tensors views a vector as the parameters, each under its name after prefix.
func (p *Parameters) Tensors(vector []float32, prefix string) onnx.Tensors {
	tensors := make(onnx.Tensors, len(p.List))
	for _, parameter := range p.List {
		tensors[prefix+parameter.Name] = onnx.NewTensor(vector[p.offsets[parameter.Name]:][:parameter.Shape.Size()], parameter.Shape.Ints()...)
	}
	return tensors
}

// Load supplies the averaged weights, which are the ones to keep, and the statistics.
func (p *Parameters) Load(name string, shape []int) ([]float32, error) {
	if values, found := p.statistics[name]; found {
		return values, nil
	}
	offset, found := p.offsets[name]
	if !found {
		return nil, fmt.Errorf("there is no parameter %s", name)
	}
	size := 1
	for _, side := range shape {
		size *= side
	}
	return p.Average[offset : offset+size : offset+size], nil
}

// Initial gives a decoder's weights before training, from a seed.
type Initial uint64

var nameHash = crc64.MakeTable(crc64.ISO)

// Load never fails. A linear layer starts as PyTorch's does.
func (seed Initial) Load(name string, shape []int) ([]float32, error) {
	if graph.StartsAtZero(name) {
		return make([]float32, shape[0]*shape[1]), nil
	}
	if len(shape) == 1 {
		if strings.HasSuffix(name, ".weight") { // a norm's gain
			return slices.Repeat([]float32{1}, shape[0]), nil
		}
		return make([]float32, shape[0]), nil
	}
	spread := 1 / math.Sqrt(float64(shape[1]))
	if name == "embedding.weight" {
		spread = 1 // as large as the sinusoids that are added to it
	}
	random := rand.New(rand.NewPCG(uint64(seed), crc64.Checksum([]byte(name), nameHash)))
	values := make([]float32, shape[0]*shape[1])
	for i := range values {
		values[i] = float32(spread * (2*random.Float64() - 1))
	}
	return values, nil
}
