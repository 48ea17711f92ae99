//go:build !linux && !windows

package onnx

// Adapters lists no adapter on this platform, so a graphics card is used only when named.
func Adapters() []Adapter { return nil }
