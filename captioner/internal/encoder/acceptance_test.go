//go:build acceptance

package encoder_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/devicecheck"
	"descry/captioner/internal/encoder"
	"descry/captioner/internal/graph"
	"descry/models"
	"descry/models/modelstest"
)

// The names in the catalogue run with their real weights, and torchvision's with random ones.
func TestAcceptanceOfEncodersAgainstPyTorch(t *testing.T) {
	photo, err := imaging.Open(modelstest.Root("assets", "samples", "cat.jpg"))
	modelstest.Must(t, err)
	for _, test := range []struct {
		name        string
		size, cells int
	}{{"resnet-50", 224, 49}, {"siglip", 224, 196}, {"resnet50", 448, 196}, {"resnet101", 224, 49}, {"googlenet", 224, 49}} {
		t.Run(test.name, func(t *testing.T) {
			dir, square := t.TempDir(), imaging.Resize(photo, test.size, test.size, imaging.Lanczos)
			weights, path := filepath.Join(dir, encoder.WeightsFile), filepath.Join(dir, "square.png")
			if _, published := models.Listed(test.name); published {
				weights = modelstest.File(t, test.name, encoder.WeightsFile)
			}
			modelstest.Must(t, imaging.Save(square, path))
			want := modelstest.Peer[[]float32](t, "encoder_cells.py", test.name, weights, path)

			found, err := encoder.Read(weights, graph.Dim(test.size))
			modelstest.Must(t, err)
			modelstest.Must(t, checkpoint.With(weights, func(file *checkpoint.File) error { return found.Export(t.Context(), dir, graph.Float, file) }))
			eye, err := encoder.OpenEye(dir, found.Size, found.Scaling, modelstest.CPU(t))
			modelstest.Must(t, err)
			got, err := eye.Encode(t.Context(), square)
			modelstest.Must(t, err, eye.Close())
			off := devicecheck.RelativeError(got, want)
			t.Logf("%s, %d cells, off by %.1e", found.Name, found.Cells, off)
			if named := strings.ReplaceAll(found.Name, "-", "") == strings.ReplaceAll(test.name, "-", ""); !named || int(found.Cells) != test.cells || !(off < 1e-3) {
				t.Error("that is not PyTorch's network")
			}
		})
	}
}
