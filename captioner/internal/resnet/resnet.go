// Package resnet is the residual network (He et al., 2016) with bottleneck
// blocks, striding in the 3 × 3 convolution as torchvision does.
package resnet

import (
	"fmt"

	"descry/captioner/internal/graph"
)

// Config gives the depth, and whose names the weights have.
type Config struct {
	// Blocks is 3, 4, 6, 3 at depth 50, and 3, 4, 23, 3 at depth 101.
	Blocks [4]int
	Names  Names
}

// Depth counts the layers, as the network's name does.
func (c Config) Depth() int { return 2 + 3*(c.Blocks[0]+c.Blocks[1]+c.Blocks[2]+c.Blocks[3]) }

// Cells turns pixels [batch, 3, size, size] into cells [batch, (size ÷ 32)², 2048].
func (c Config) Cells(_ *graph.Graph, pixels *graph.Value) *graph.Value {
	x := convolve(pixels, c.Names.Stem, 64, 7, 2).ReLU().MaxPool(graph.Window{Kernel: 3, Stride: 2, Padding: 1})
	for stage, blocks := range c.Blocks {
		width := graph.Dim(64 << stage)
		for block := range blocks {
			names, shortcut, stride := c.Names.Block(stage, block), x, graph.Dim(1)
			if block == 0 {
				stride = graph.Dim(min(stage, 1) + 1)
				shortcut = convolve(x, names.Shortcut, 4*width, 1, stride)
			}
			x = convolve(x, names.Path[0], width, 1, 1).ReLU()
			x = convolve(x, names.Path[1], width, 3, stride).ReLU()
			x = convolve(x, names.Path[2], 4*width, 1, 1).Add(shortcut).ReLU()
		}
	}
	return x.Cells()
}

func convolve(x *graph.Value, layer Layer, out, kernel, stride graph.Dim) *graph.Value {
	return x.Convolve(graph.Convolution{
		Name: layer.Convolution, Norm: layer.Norm, Epsilon: 1e-5, Out: out,
		Window: graph.Window{Kernel: kernel, Stride: stride, Padding: kernel / 2},
	})
}

// Layer names a convolution and the normalisation after it.
type Layer struct {
	Convolution, Norm string
}

// Block names a bottleneck's layers.
type Block struct {
	Path     [3]Layer
	Shortcut Layer
}

// Names is one library's way to name the weights.
type Names struct {
	Stem  Layer
	Block func(stage, block int) Block
}

// Torchvision gives the names that torchvision and timm use.
func Torchvision() Names {
	return Names{Layer{"conv1", "bn1"}, func(stage, block int) Block {
		at := fmt.Sprintf("layer%d.%d.", stage+1, block)
		return Block{
			[3]Layer{{at + "conv1", at + "bn1"}, {at + "conv2", at + "bn2"}, {at + "conv3", at + "bn3"}},
			Layer{at + "downsample.0", at + "downsample.1"},
		}
	}}
}

// Transformers gives the names that transformers uses, after a prefix.
func Transformers(prefix string) Names {
	layer := func(at string) Layer { return Layer{prefix + at + ".convolution", prefix + at + ".normalization"} }
	return Names{layer("embedder.embedder"), func(stage, block int) Block {
		at := fmt.Sprintf("encoder.stages.%d.layers.%d.", stage, block)
		return Block{[3]Layer{layer(at + "layer.0"), layer(at + "layer.1"), layer(at + "layer.2")}, layer(at + "shortcut")}
	}}
}
