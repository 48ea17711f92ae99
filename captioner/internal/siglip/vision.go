// Package siglip is SigLIP's vision transformer (Zhai et al., 2023), which is also SmolVLM's eye.
package siglip

import (
	"fmt"

	"descry/captioner/internal/graph"
	"descry/captioner/picture"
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
var Scaling = picture.Scaling{Mean: [3]float32{0.5, 0.5, 0.5}, Deviation: [3]float32{0.5, 0.5, 0.5}}

// Grid is the number of patches along each side.
func (c Config) Grid() graph.Dim { return c.ImageSize / c.PatchSize }

// Vision turns pixels [batch, 3, size, size] into patches [batch, grid², width].
// The names of its weights start with prefix.
func (c Config) Vision(g *graph.Graph, prefix string, pixels *graph.Value) *graph.Value {
	x := pixels.Convolve(graph.Convolution{
		Name: prefix + "embeddings.patch_embedding", Out: c.Width, Window: graph.Window{Kernel: c.PatchSize, Stride: c.PatchSize},
	}).Cells() // [batch, patches, width]
	x = x.Add(g.Weight(prefix+"embeddings.position_embedding.weight", c.Grid()*c.Grid(), c.Width))

	for n := range c.Layers {
		layer := fmt.Sprintf("%sencoder.layers.%d.", prefix, n)
		to := func(name string, out graph.Dim) graph.Projection {
			return graph.Projection{Name: layer + name, Out: out, Bias: true}
		}
		x = x.Add(x.LayerNorm(layer+"layer_norm1", c.Epsilon).
			Linear(to("self_attn.q_proj", c.Width), to("self_attn.k_proj", c.Width), to("self_attn.v_proj", c.Width)).
			SelfAttention(c.Heads).
			Linear(to("self_attn.out_proj", c.Width)))
		x = x.Add(x.LayerNorm(layer+"layer_norm2", c.Epsilon).
			Linear(to("mlp.fc1", c.Intermediate)).GELU().
			Linear(to("mlp.fc2", c.Width)))
	}
	return x.LayerNorm(prefix+"post_layernorm", c.Epsilon)
}
