// Package onnx is the one owner of ONNX Runtime: it loads the library with
// telemetry off, chooses a device, and runs graphs.
//
// It is shared by Descry's own packages, and is not public API.
package onnx

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// LibraryVariable names the environment variable that gives the library's
// path, for programs that do not keep it beside themselves.
const LibraryVariable = "DESCRY_ONNXRUNTIME"

// LibraryName is the library's file name on this platform.
func LibraryName() string {
	switch runtime.GOOS {
	case "windows":
		return "onnxruntime.dll"
	case "darwin":
		return "libonnxruntime.1.dylib"
	default:
		return "libonnxruntime.so.1"
	}
}

// Load loads the library. Only the first call does any work.
func Load() error { return loadOnce() }

var loadOnce = sync.OnceValue(func() error {
	path, err := libraryPath()
	if err == nil {
		err = load(path)
	}
	if err != nil {
		return fmt.Errorf("ONNX Runtime did not load; its library must be beside the program: %w", err)
	}
	return nil
})

func load(path string) error {
	// The library starts its uploader as it loads, before DisableTelemetry can be called.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	tuneHeap()
	ort.SetSharedLibraryPath(path)
	// Failures come back as errors; the library's own log would say them twice.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return err
	}
	return ort.DisableTelemetry()
}

func libraryPath() (string, error) {
	if path := os.Getenv(LibraryVariable); path != "" {
		return path, nil
	}
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err = filepath.EvalSymlinks(program)
	// `make cuda` puts a build with CUDA, and without WebGPU, here.
	withCUDA := filepath.Join(filepath.Dir(program), "cuda", LibraryName())
	if _, err := os.Stat(withCUDA); err == nil {
		return withCUDA, nil
	}
	return filepath.Join(filepath.Dir(program), LibraryName()), err
}
