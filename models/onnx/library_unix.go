//go:build unix

package onnx

import "github.com/ebitengine/purego"

func openLibrary(path string) (uintptr, error) { return purego.Dlopen(path, purego.RTLD_LAZY) }
