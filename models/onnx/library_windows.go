package onnx

import "golang.org/x/sys/windows"

func openLibrary(path string) (uintptr, error) {
	library, err := windows.LoadLibrary(path)
	return uintptr(library), err
}
