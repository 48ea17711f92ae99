package checkpoint

import (
	"fmt"
	"io"
	"unsafe"

	"github.com/natefinch/atomic"
	"github.com/nlpodyssey/safetensors"

	"descry/captioner/internal/graph"
)

// Save writes parameters as safetensors, one at a time, and then renames the file into place.
func Save(path string, parameters []graph.Parameter, weights graph.Weights, notes map[string]string) error {
	reader, writer := io.Pipe()
	tensors := make(map[string]lazyTensor, len(parameters))
	for _, parameter := range parameters {
		tensors[parameter.Name] = lazyTensor{parameter, weights, writer}
	}
	go func() { writer.CloseWithError(safetensors.SerializeToWriter(tensors, notes, writer)) }()
	err := atomic.WriteFile(path, reader)
	reader.CloseWithError(err)
	if err != nil {
		return fmt.Errorf("saving the weights: %w", err)
	}
	return nil
}

// lazyTensor loads its values when their turn comes.
type lazyTensor struct {
	parameter graph.Parameter
	weights   graph.Weights
	output    *io.PipeWriter
}

const floatBytes = 4

func (t lazyTensor) DType() safetensors.DType { return safetensors.F32 }
func (t lazyTensor) DataLen() uint64          { return uint64(floatBytes * t.parameter.Shape.Size()) }

func (t lazyTensor) Shape() (sizes []uint64) {
	for _, size := range t.parameter.Shape {
		sizes = append(sizes, uint64(size))
	}
	return sizes
}

func (t lazyTensor) Data() []byte {
	values, err := t.weights.Load(t.parameter.Name, t.parameter.Shape.Ints())
	if err != nil {
		t.output.CloseWithError(err)
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), floatBytes*len(values))
}
