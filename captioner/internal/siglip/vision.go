// Package siglip is SigLIP (Zhai et al., 2023), whose vision tower is also SmolVLM's eye.
package siglip

import (
	"fmt"

	"descry/captioner/internal/graph"
	"descry/captioner/internal/raster"
)

// Config gives the tower's sizes, under the names that config.json uses.
type Config struct {
	ImageSize    graph.Dim `json:"image_size"`
	PatchSize    graph.Dim `json:"patch_size"`
	Width        graph.Dim `json:"hidden_size"`
	Intermediate graph.Dim `json:"intermediate_size"`
	Heads        graph.Dim `json:"num_attention_heads"`
	Layers       int       `json:"num_hidden_layers"`
	Epsilon      float32   `json:"layer_norm_eps"`
}

// Scaling puts pixels between -1 and 1.
var Scaling = raster.Scaling{Mean: [3]float32{0.5, 0.5, 0.5}, Deviation: [3]float32{0.5, 0.5, 0.5}}

// Grid is the number of patches along each side.
func (c Config) Grid() graph.Dim { return c.ImageSize / c.PatchSize }

// Vision turns pixels [batch, 3, size, size] into patches [batch, grid², width].
// The names of its weights start with prefix.
func (c Config) Vision(g *graph.Graph, prefix string, pixels *graph.Value) *graph.Value {
	x := pixels.Convolve(graph.Convolution{
		Name: prefix + "embeddings.patch_embedding", Out: c.Width, Window: graph.Window{Kernel: c.PatchSize, Stride: c.PatchSize},
	}).Cells() // [batch, patches, width]
	x = x.Add(g.Weight(prefix+"embeddings.position_embedding.weight", c.Grid()*c.Grid(), c.Width))

	return c.encode(prefix, x).LayerNorm(prefix+"post_layernorm", c.Epsilon)
}

// encode is the transformer that both towers have.
func (c Config) encode(prefix string, x *graph.Value) *graph.Value {
	for n := range c.Layers {
		layer := fmt.Sprintf("%sencoder.layers.%d.", prefix, n)
		to := func(name string) graph.Projection { return biased(layer+"self_attn."+name, c.Width) }
		x = x.Add(x.LayerNorm(layer+"layer_norm1", c.Epsilon).
			Linear(to("q_proj"), to("k_proj"), to("v_proj")).
			SelfAttention(c.Heads).
			Linear(to("out_proj")))
		x = x.Add(c.perceptron(layer, x.LayerNorm(layer+"layer_norm2", c.Epsilon)))
	}
	return x
}

func (c Config) perceptron(layer string, x *graph.Value) *graph.Value {
	return x.Linear(biased(layer+"mlp.fc1", c.Intermediate)).GELU().Linear(biased(layer+"mlp.fc2", c.Width))
}

func biased(name string, out graph.Dim) graph.Projection {
	return graph.Projection{Name: name, Out: out, Bias: true}
}
