// Package modelstest gives tests the runtime, the real models and the public
// data. A test that lacks one skips and says so, except in CI, where it fails.
package modelstest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"descry/models"
	"descry/models/onnx"
)

// HomeVariable names the folder into which `make test` downloads models.
const HomeVariable = "DESCRY_TEST_HOME"

// Root returns a path in the checkout.
func Root(names ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, names...)...)
}

// Lack ends a test that cannot run here.
func Lack(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must have %s", what)
	}
	t.Skipf("skipped without %s", what)
}

// Shared returns a path in the public data beside the checkout.
func Shared(t testing.TB, names ...string) string {
	t.Helper()
	path := Root(append([]string{"..", "shared", "data"}, names...)...)
	if _, err := os.Stat(path); err != nil {
		Lack(t, filepath.Join(append([]string{"..", "shared", "data"}, names...)...))
	}
	return path
}

// Photos returns the first photos of the COCO sample.
func Photos(t testing.TB, count int) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(Shared(t, "coco", "images"), "*.jpg"))
	Must(t, err)
	return paths[:count]
}

// CPU loads the runtime that `make build` fetched, and returns the options for the CPU.
func CPU(t testing.TB) onnx.Options {
	t.Helper()
	if os.Getenv(onnx.LibraryVariable) == "" {
		t.Setenv(onnx.LibraryVariable, Root("bin", onnx.LibraryName()))
	}
	Must(t, onnx.Load())
	return onnx.Options{Device: onnx.Device{Provider: onnx.CPU}}
}

// SoftwareVulkan returns WebGPU, on the driver that `make test` names.
func SoftwareVulkan(t testing.TB) onnx.Device {
	t.Helper()
	if CPU(t); os.Getenv("VK_ICD_FILENAMES") == "" {
		Lack(t, "a software Vulkan driver, which `make test` provides")
	}
	return onnx.Device{Provider: onnx.WebGPU}
}

// Home returns a new DESCRY_HOME, in which the named models are installed.
// Their files are shared with other tests, and must not be changed.
func Home(t testing.TB, names ...string) string {
	t.Helper()
	CPU(t)
	home, common := t.TempDir(), os.Getenv(HomeVariable)
	link := func(folder ...string) {
		from, to := filepath.Join(append([]string{common}, folder...)...), filepath.Join(append([]string{home}, folder...)...)
		Must(t, os.MkdirAll(from, 0o700), os.MkdirAll(filepath.Dir(to), 0o700), os.Symlink(from, to))
	}
	for _, name := range names {
		if _, err := models.NewStore(models.FoldersIn(common)).Find(name); common == "" || err != nil {
			Lack(t, "the model "+name+", which `make test` or `make acceptance` downloads")
		}
		link("models", name)
		link("cache", "derived", name)
	}
	if len(names) > 0 {
		link("locks")
	}
	return home
}

// Store is Home, as a store.
func Store(t testing.TB, names ...string) *models.Store {
	t.Helper()
	return models.NewStore(models.FoldersIn(Home(t, names...)))
}

// File returns the path of one file of a real model.
func File(t testing.TB, model, name string) string {
	t.Helper()
	installed, err := Store(t, model).Find(model)
	Must(t, err)
	path, err := installed.Path(name)
	Must(t, err)
	return path
}

// Must ends the test at the first error.
func Must(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Write makes a file, and the folders above it, and returns its path.
func Write(t testing.TB, path, content string) string {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns a file's content.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}
