//go:build acceptance

package smolvlm

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"descry/captioner/internal/graph"
	"descry/models"
	"descry/models/modelstest"
	"descry/models/onnx"
)

// A reference that has been deleted is made again.
func TestAcceptanceOfTheExportsOnTwentyPhotos(t *testing.T) {
	photos := modelstest.Photos(t, 20)
	for _, model := range []string{models.DefaultCaptioner, "smolvlm-256m"} {
		t.Run(model, func(t *testing.T) {
			if _, err := os.Stat(referenceFile(model)); errors.Is(err, os.ErrNotExist) {
				makeReference(t, model, photos)
			}
			checkExports(t, model, photos)
		})
	}
}

func makeReference(t *testing.T, model string, photos []string) {
	t.Helper()
	var lines []string
	reference := modelstest.Transformers(t, model)
	for _, path := range photos {
		square := filepath.Join(t.TempDir(), "square.png") // so that both see the same pixels
		modelstest.Must(t, imaging.Save(imaging.Resize(open(t, path), 512, 512, imaging.Lanczos), square))
		lines = append(lines, fmt.Sprintf("%q: %s", stem(path), strings.ReplaceAll(fmt.Sprint(reference.Caption(square).Tokens), " ", ", ")))
	}
	modelstest.Write(t, referenceFile(model), "{\n"+strings.Join(lines, ",\n")+"\n}\n")
}

func TestAcceptanceOfTheRealModelOnSoftwareVulkan(t *testing.T) {
	device, traces, photo := modelstest.SoftwareVulkan(t), t.TempDir(), modelstest.Photos(t, 1)[0]
	gpu, cpu := export(t, models.DefaultCaptioner, graph.GPU, onnx.Options{Device: device, TraceDir: traces}), export(t, models.DefaultCaptioner, graph.GPU, modelstest.CPU(t))
	_, got := greedy(t, gpu, photo)
	_, want := greedy(t, cpu, photo)
	if t.Log(gpu.Text(got)); gpu.Text(got) != cpu.Text(want) {
		t.Errorf("the CPU says %q", cpu.Text(want))
	}
	modelstest.Must(t, gpu.Close())
	steps, err := onnx.ReadTrace(traces)
	modelstest.Must(t, err)
	products := map[onnx.Provider]int{}
	for _, step := range steps {
		if step.IsMatrixProduct() {
			products[step.Provider]++
		}
	}
	if t.Log(products); len(products) != 1 || products[onnx.WebGPU] == 0 {
		t.Error("a matrix product ran elsewhere")
	}
}
