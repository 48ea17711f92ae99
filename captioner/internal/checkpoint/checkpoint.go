// Package checkpoint supplies a model's weights, from safetensors or from a seed.
package checkpoint

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
)

// File is an open safetensors file. It reads one tensor at a time.
type File struct {
	// Notes is the file's free-form metadata.
	Notes map[string]string

	file    *os.File
	start   int64
	tensors map[string]*safetensors.TensorInfo
}

// Open checks that a file's header agrees with its length.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	opened := &File{file: file}
	if err := opened.readHeader(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s is cut off, or is not safetensors: %w", filepath.Base(path), err), file.Close())
	}
	return opened, nil
}

func (f *File) readHeader() error {
	// The parser wants the whole file, and touches only its header.
	whole, err := mmap.Map(f.file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	const lengthBytes = 8
	length, header, err := safetensors.ReadMetadata(whole)
	f.start, f.tensors, f.Notes = lengthBytes+int64(length), header.Tensors(), header.Metadata()
	return errors.Join(err, whole.Unmap())
}

// Shape returns a tensor's shape, or nil if the file has none of that name.
func (f *File) Shape(name string) []uint64 {
	if info, found := f.tensors[name]; found {
		return info.Shape
	}
	return nil
}

// Check returns an error unless the file has floating-point numbers of that name and shape.
func (f *File) Check(name string, shape []int) error {
	switch info, found := f.tensors[name]; {
	case !found:
		return fmt.Errorf("the weights have no %s", name)
	case !slices.EqualFunc(info.Shape, shape, func(has uint64, want int) bool { return has == uint64(want) }):
		return fmt.Errorf("the weight %s has the shape %v, not %v", name, info.Shape, shape)
	case decoders[info.DType] == nil:
		return fmt.Errorf("the weight %s holds %v, not floating-point numbers", name, info.DType)
	}
	return nil
}

// Load returns a tensor as float32, or an error if it has another shape.
func (f *File) Load(name string, shape []int) ([]float32, error) {
	if err := f.Check(name, shape); err != nil {
		return nil, err
	}
	info := f.tensors[name]
	decode := decoders[info.DType]
	raw := make([]byte, info.DataOffsets[1]-info.DataOffsets[0])
	if _, err := f.file.ReadAt(raw, f.start+int64(info.DataOffsets[0])); err != nil {
		return nil, fmt.Errorf("reading the weight %s: %w", name, err)
	}
	size := int(info.DType.Size())
	values := make([]float32, len(raw)/size)
	for i := range values {
		values[i] = decode(raw[i*size:])
	}
	return values, nil
}

var decoders = map[safetensors.DType]func([]byte) float32{
	safetensors.F32:  func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) },
	safetensors.BF16: func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) },
	safetensors.F16:  func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() },
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// With opens a file for as long as use runs.
func With(path string, use func(*File) error) error {
	file, err := Open(path)
	if err != nil {
		return err
	}
	return errors.Join(use(file), file.Close())
}
