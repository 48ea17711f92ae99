package encoder

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/raster"
	"descry/models/onnx"
)

const graphFile = "encoder.onnx"

// WeightsFile is an encoder's one file in the store.
const WeightsFile = "model.safetensors"

// WeightsIn returns a folder's safetensors file.
func WeightsIn(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var found []string
	for _, entry := range entries {
		if name := entry.Name(); name == WeightsFile {
			return filepath.Join(dir, name), nil
		} else if strings.EqualFold(filepath.Ext(name), ".safetensors") && !strings.HasPrefix(name, ".") {
			found = append(found, filepath.Join(dir, name))
		}
	}
	if len(found) != 1 {
		return "", fmt.Errorf("%s must hold one .safetensors file, and holds %d", dir, len(found))
	}
	return found[0], nil
}

// Read recognises the encoder in a safetensors file.
func Read(path string, size graph.Dim) (found *Encoder, err error) {
	err = checkpoint.With(path, func(file *checkpoint.File) error {
		found, err = Recognise(file, size)
		return err
	})
	return found, err
}

// Export writes the frozen encoder into dir.
func (e *Encoder) Export(ctx context.Context, dir string, target graph.Target, weights graph.Weights) error {
	_, err := graph.Write(ctx, filepath.Join(dir, graphFile), target, weights, func(g *graph.Graph) {
		g.Output("cells", e.Build(g, e.Pixels(g, 1)))
	})
	return err
}

// Eye is a frozen encoder, loaded. It is safe for concurrent use.
type Eye struct {
	*onnx.Session
	size    int
	scaling raster.Scaling
}

// OpenEye loads what Export wrote into dir.
func OpenEye(dir string, size graph.Dim, scaling raster.Scaling, options onnx.Options) (*Eye, error) {
	session, err := onnx.Open(filepath.Join(dir, graphFile), onnx.Signature{Inputs: []string{"pixels"}, Outputs: []string{"cells"}}, options)
	if err != nil {
		return nil, err
	}
	return &Eye{session, int(size), scaling}, nil
}

// Encode returns a picture's cells, [cells, channels].
func (e *Eye) Encode(ctx context.Context, photo image.Image) ([]float32, error) {
	pixels := onnx.NewTensor(raster.Square(photo, e.size, e.scaling), 1, 3, e.size, e.size)
	outputs, err := e.Run(ctx, onnx.Tensors{"pixels": pixels}, nil)
	return outputs["cells"].Floats(), err
}
