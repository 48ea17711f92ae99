package onnx

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	ort "github.com/yalue/onnxruntime_go"
)

// Keeps reports whether tensors can stay in the device's own memory between runs.
func (d Device) Keeps() bool { return d.Provider == WebGPU || d.Provider == CUDA }

// Precision is the type of a kept tensor's values.
type Precision int

// The precisions, by ONNX's numbers.
const (
	Single Precision = ort.TensorElementDataTypeFloat
	Half   Precision = ort.TensorElementDataTypeFloat16
)

// Zeros is a tensor in Go memory.
func Zeros(precision Precision, shape ...int) Tensor {
	return Tensor{Shape: shape, wrap: func(shape ort.Shape) (ort.Value, error) {
		size := map[Precision]int64{Single: 4, Half: 2}[precision]
		return ort.NewCustomDataTensor(shape, make([]byte, size*shape.FlattenedSize()), ort.TensorElementDataType(precision))
	}}
}

// resident is a tensor in a card's memory. The binding cannot make one, but takes any value that gives it the runtime's pointer.
type resident struct {
	ort.Value
	pointer unsafe.Pointer
	owner   *Session
}

func (r *resident) GetInternals() *ort.ValueInternalData {
	return (*ort.ValueInternalData)(unsafe.Pointer(&r.pointer))
}

// Destroy does nothing, since a resident outlives each run.
func (r *resident) Destroy() error { return nil }

// The places in the C interface's table, which only ever grows.
const (
	errorMessageSlot  = 2
	createTensorSlot  = 48
	releaseStatusSlot = 93
	releaseValueSlot  = 96
)

type nativeCalls struct {
	errorMessage  func(status uintptr) string
	createTensor  func(allocator unsafe.Pointer, shape *int64, rank uintptr, element int32, made *unsafe.Pointer) (status uintptr)
	releaseStatus func(status uintptr)
	releaseValue  func(value unsafe.Pointer)
}

var native = sync.OnceValues(func() (calls nativeCalls, err error) {
	path, err := libraryPath()
	if err != nil {
		return calls, err
	}
	library, err := openLibrary(path)
	if err != nil {
		return calls, err
	}
	var base func() *uintptr
	var interfaceOf func(version uint32) *[releaseValueSlot + 1]uintptr
	purego.RegisterLibFunc(&base, library, "OrtGetApiBase")
	purego.RegisterFunc(&interfaceOf, *base())
	table := interfaceOf(1)
	purego.RegisterFunc(&calls.errorMessage, table[errorMessageSlot])
	purego.RegisterFunc(&calls.createTensor, table[createTensorSlot])
	purego.RegisterFunc(&calls.releaseStatus, table[releaseStatusSlot])
	purego.RegisterFunc(&calls.releaseValue, table[releaseValueSlot])
	return calls, nil
})

// Keep makes a tensor in the memory of a device that Keeps. It has no values until a run writes into it.
// Any session on that device can use it, until it is freed or this one is closed.
func (s *Session) Keep(precision Precision, shape ...int) (Tensor, error) {
	calls, err := native()
	if err != nil {
		return Tensor{}, err
	}
	s.closing.RLock()
	defer s.closing.RUnlock()
	if s.graph == nil {
		return Tensor{}, errClosed
	}
	defer s.holdDevice()()
	if err := s.openAllocator(); err != nil {
		return Tensor{}, &DeviceError{s.options.Device, err}
	}
	made, sizes := &resident{owner: s}, shapeOf(shape)
	var pointer unsafe.Pointer
	status := calls.createTensor(*(*unsafe.Pointer)(unsafe.Pointer(s.allocator)), &sizes[0], uintptr(len(sizes)), int32(precision), &pointer)
	if runtime.KeepAlive(sizes); status != 0 {
		defer calls.releaseStatus(status)
		return Tensor{}, &DeviceError{s.options.Device, errors.New(calls.errorMessage(status))}
	}
	made.pointer, s.residents[made] = pointer, true
	return Tensor{Shape: shape, resident: made, wrap: func(ort.Shape) (ort.Value, error) {
		if made.pointer == nil {
			return nil, errClosed
		}
		return made, nil
	}}, nil
}

func (s *Session) openAllocator() error {
	if s.allocator != nil {
		return nil
	}
	device := s.options.Device
	memory, err := ort.NewMemoryInfo(map[Provider]string{WebGPU: "WebGPU_Buf", CUDA: "Cuda"}[device.Provider], ort.AllocatorTypeDevice, device.Index, ort.MemTypeDefault)
	if err != nil {
		return fmt.Errorf("it has no memory of its own: %w", err)
	}
	defer destroy(memory)
	s.residents = map[*resident]bool{}
	s.allocator, err = s.graph.CreateAllocator(memory)
	return err
}

// Free gives back a kept tensor's memory. It does nothing to any other.
func (t Tensor) Free() {
	if t.resident != nil {
		defer t.resident.owner.holdDevice()()
		t.resident.release()
	}
}

// release needs the device to be held.
func (r *resident) release() {
	if calls, err := native(); err == nil && r.pointer != nil {
		calls.releaseValue(r.pointer)
		r.pointer = nil
		delete(r.owner.residents, r)
	}
}
