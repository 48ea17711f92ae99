//go:build acceptance

package smolvlm

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/disintegration/imaging"

	"descry/captioner/internal/graph"
	"descry/models"
	"descry/models/modelstest"
	"descry/models/onnx"
)

type peerCaptions map[string]struct {
	Tokens  []int
	Seconds float64
}

func askTransformers(t testing.TB, model string, paths []string) peerCaptions {
	t.Helper()
	return modelstest.Peer[peerCaptions](t, "smolvlm_greedy.py", append([]string{filepath.Dir(modelstest.File(t, model, "config.json"))}, paths...)...)
}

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
	var squares, lines []string
	for i, path := range photos {
		squares = append(squares, filepath.Join(t.TempDir(), stem(path)+".png"))
		modelstest.Must(t, imaging.Save(imaging.Resize(open(t, path), 512, 512, imaging.Lanczos), squares[i]))
	}
	found := askTransformers(t, model, squares)
	for _, path := range photos {
		lines = append(lines, fmt.Sprintf("%q: %s", stem(path), strings.ReplaceAll(fmt.Sprint(found[stem(path)].Tokens), " ", ", ")))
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

func BenchmarkGreedyCaption(b *testing.B) {
	photos, model := modelstest.Photos(b, 10), export(b, models.DefaultCaptioner, graph.CPU, modelstest.CPU(b))
	greedy(b, model, photos[0])
	var ours, theirs, ourTokens, theirTokens float64
	for b.Loop() {
		started := time.Now()
		for _, path := range photos {
			_, tokens := greedy(b, model, path)
			ourTokens += float64(len(tokens))
		}
		ours += time.Since(started).Seconds()
		for _, caption := range askTransformers(b, models.DefaultCaptioner, photos) {
			theirs, theirTokens = theirs+caption.Seconds, theirTokens+float64(len(caption.Tokens))
		}
	}
	captions := float64(b.N * len(photos))
	for unit, value := range map[string]float64{
		"ns/op": 0, "descry-s": ours / captions, "transformers-s": theirs / captions, "times-as-fast": theirs / ours,
		"descry-tokens": ourTokens / captions, "transformers-tokens": theirTokens / captions,
	} {
		b.ReportMetric(value, unit)
	}
}
