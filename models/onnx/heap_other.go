//go:build !linux

package onnx

func tuneHeap() {}
