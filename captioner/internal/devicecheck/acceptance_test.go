//go:build acceptance

package devicecheck

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"descry/captioner/internal/graph"
	"descry/captioner/internal/ocr"
	"descry/captioner/internal/trained"
	"descry/models/modelstest"
)

func BenchmarkTrainingStep(b *testing.B) {
	const steps = 31
	sizes := Full()
	for _, architecture := range []trained.Architecture{trained.MaskedConv, trained.ShowAndTell} {
		b.Run(string(architecture), func(b *testing.B) {
			model := sizes.model(architecture)
			step, err := sizes.step(model, nil)(b.Context(), b.TempDir(), graph.Plain, modelstest.CPU(b))
			modelstest.Must(b, err)
			for b.Loop() {
				var times []float64
				for range steps {
					started := time.Now()
					_, err := step.run()
					times = append(times, time.Since(started).Seconds())
					modelstest.Must(b, err)
				}
				peer := modelstest.Peer[struct{ Seconds, Parameters float64 }](b, "pytorch_step.py",
					string(architecture), fmt.Sprint(sizes.Words), fmt.Sprint(sizes.Pictures), fmt.Sprint(sizes.Tokens), fmt.Sprint(steps))
				median, parameters := slices.Sorted(slices.Values(times))[steps/2], 0.0
				for _, parameter := range model.Parameters() {
					parameters += float64(parameter.Shape.Size())
				}
				for unit, value := range map[string]float64{
					"ns/op": 0, "descry-s": median, "pytorch-s": peer.Seconds, "times-as-long": median / peer.Seconds,
					"descry-parameters": parameters, "pytorch-parameters": peer.Parameters,
				} {
					b.ReportMetric(value, unit)
				}
			}
			modelstest.Must(b, step.close())
		})
	}
}

func TestAcceptanceOfTheReaderOnWebGPU(t *testing.T) {
	check := Reader(filepath.Dir(modelstest.File(t, modelstest.Reader, ocr.DetectorFile)))
	if finding, err := check.Compare(t.Context(), t.TempDir(), modelstest.SoftwareVulkan(t), graph.GPU); err != nil || !finding.Passed() {
		t.Errorf("%+v, %v", finding, err)
	}
}
