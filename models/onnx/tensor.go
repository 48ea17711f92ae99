package onnx

import (
	"fmt"

	ort "github.com/yalue/onnxruntime_go"
)

// Element is a type that a tensor can hold.
type Element interface{ float32 | int32 | int64 }

// Tensor is a shaped view of Go memory, which needs no freeing, unless it came from Session.Keep.
type Tensor struct {
	Shape    []int
	floats   []float32
	resident *resident
	wrap     func(ort.Shape) (ort.Value, error)
}

// Tensors holds a graph's inputs or outputs by name.
type Tensors map[string]Tensor

// NewTensor views data, which it does not copy, in a shape of one dimension or more.
func NewTensor[T Element](data []T, shape ...int) Tensor {
	floats, _ := any(data).([]float32)
	return Tensor{Shape: shape, floats: floats, wrap: func(shape ort.Shape) (ort.Value, error) {
		if shape.FlattenedSize() != int64(len(data)) {
			return nil, fmt.Errorf("%d values do not fit the shape %v", len(data), shape)
		}
		return ort.NewTensor(shape, data)
	}}
}

// Floats returns the values of a float32 tensor, and nil for any other.
func (t Tensor) Floats() []float32 { return t.floats }

func shapeOf(sizes []int) ort.Shape {
	shape := make(ort.Shape, len(sizes))
	for i, size := range sizes {
		shape[i] = int64(size)
	}
	return shape
}

func tensorOf(value ort.Value) (Tensor, error) {
	floats, ok := value.(*ort.Tensor[float32])
	if !ok {
		return Tensor{}, fmt.Errorf("it is a %T, and not float32", value)
	}
	shape := make([]int, len(floats.GetShape()))
	for i, size := range floats.GetShape() {
		shape[i] = int(size)
	}
	return NewTensor(floats.GetData(), shape...), nil
}
