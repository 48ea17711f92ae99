// Package encoder gives every network that turns a picture into a grid of
// cells one face, and knows each by the names of its weights.
package encoder

import (
	"errors"
	"fmt"
	"math"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/googlenet"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/raster"
	"descry/captioner/internal/resnet"
	"descry/captioner/internal/siglip"
)

// Encoder is a network at one picture size.
type Encoder struct {
	Name    string
	Size    graph.Dim
	Scaling raster.Scaling
	// Build turns pixels [batch, 3, Size, Size] into [batch, Cells, Channels].
	Build           func(g *graph.Graph, pixels *graph.Value) *graph.Value
	Cells, Channels graph.Dim
	Parameters      []graph.Parameter
}

// The sizes that a convolutional encoder takes, in pixels.
const (
	CellSize    = 32
	LargestSize = 896
	usualSize   = 224
)

var imageNet = raster.Scaling{Mean: [3]float32{0.485, 0.456, 0.406}, Deviation: [3]float32{0.229, 0.224, 0.225}}

// ErrUnknown means that a file holds some other network.
var ErrUnknown = errors.New("the weights are not those of ResNet-50, ResNet-101, GoogLeNet or SigLIP")

// Recognise finds which encoder a file holds. A size of zero means the encoder's own.
func Recognise(file *checkpoint.File, size graph.Dim) (*Encoder, error) {
	has := func(layer string) bool { return file.Shape(layer+".weight") != nil }
	if has("vision_model.post_layernorm") {
		return recogniseSigLIP(file, size)
	}
	if size == 0 {
		size = usualSize
	}
	if size < CellSize || size > LargestSize || size%CellSize != 0 {
		return nil, fmt.Errorf("the picture size must be a multiple of %d, up to %d", CellSize, LargestSize)
	}
	if has("inception5b.branch1.conv") {
		return GoogLeNet(size), nil
	}
	for _, names := range []resnet.Names{resnet.Torchvision(), resnet.Transformers("resnet."), resnet.Transformers("")} {
		config := resnet.Config{Names: names}
		for stage := range config.Blocks {
			for has(names.Block(stage, config.Blocks[stage]).Path[2].Convolution) {
				config.Blocks[stage]++
			}
		}
		if config.Blocks[3] > 0 {
			return ResNet(config, size), nil
		}
	}
	return nil, ErrUnknown
}

func recogniseSigLIP(file *checkpoint.File, size graph.Dim) (*Encoder, error) {
	filters := file.Shape("vision_model.embeddings.patch_embedding.weight")
	positions := file.Shape("vision_model.embeddings.position_embedding.weight")
	config := siglip.Base()
	if len(filters) != 4 || len(positions) != 2 || positions[0] == 0 || filters[0] != uint64(config.Width) || filters[2] != uint64(config.PatchSize) {
		return nil, errors.New("of SigLIP's sizes, only base with 16-pixel patches can be used")
	}
	config.ImageSize = config.PatchSize * graph.Dim(math.Sqrt(float64(positions[0])))
	if size != 0 && size != config.ImageSize {
		return nil, fmt.Errorf("this SigLIP takes only the picture size %d, which gives a grid of %d by %[2]d; a ResNet takes other sizes",
			config.ImageSize, config.Grid())
	}
	return SigLIP(config), nil
}

// ResNet returns a residual network.
func ResNet(config resnet.Config, size graph.Dim) *Encoder {
	return surveyed(Encoder{Name: fmt.Sprint("resnet-", config.Depth()), Size: size, Scaling: imageNet, Build: config.Cells})
}

// GoogLeNet returns that network. Its weights came from TensorFlow, and want pixels between -1 and 1.
func GoogLeNet(size graph.Dim) *Encoder {
	return surveyed(Encoder{Name: "googlenet", Size: size, Scaling: siglip.Scaling, Build: googlenet.Cells})
}

// SigLIP returns a vision transformer.
func SigLIP(config siglip.Config) *Encoder {
	build := func(g *graph.Graph, pixels *graph.Value) *graph.Value {
		return config.Vision(g, "vision_model.", pixels)
	}
	return surveyed(Encoder{Name: "siglip", Size: config.ImageSize, Scaling: siglip.Scaling, Build: build})
}

func surveyed(e Encoder) *Encoder {
	e.Parameters = graph.Survey(func(g *graph.Graph) {
		cells := e.Build(g, e.Pixels(g, 1))
		e.Cells, e.Channels = cells.Shape[1], cells.Shape[2]
	})
	return &e
}

// Pixels declares the encoder's input.
func (e *Encoder) Pixels(g *graph.Graph, batch graph.Dim) *graph.Value {
	return g.Input("pixels", graph.Float32, batch, 3, e.Size, e.Size)
}
