// Package smolvlm is SmolVLM (Marafioti et al., 2025): a SigLIP tower whose
// patches, shuffled into fewer and wider tokens, prompt a Llama decoder.
package smolvlm

import (
	"fmt"

	"descry/captioner/internal/graph"
)

// See turns pixels [batch, 3, size, size] into picture tokens [batch, tokens, width].
func (c Config) See(g *graph.Graph, pixels *graph.Value) *graph.Value {
	batch, side, s := pixels.Shape[0], c.Vision.Grid()/c.Shuffle, c.Shuffle
	patches := c.Vision.Vision(g, "model.vision_model.", pixels)

	// Pixel shuffle: each square of s × s patches becomes one token.
	tokens := patches.Reshape(batch, side, s, side, s*c.Vision.Width).
		Transpose(0, 1, 3, 2, 4).
		Reshape(batch, side*side, s*s*c.Vision.Width)
	return tokens.Linear(graph.Projection{Name: "model.connector.modality_projection.proj", Out: c.Text.Width})
}

// Embed turns token ids [batch, length] into embeddings [batch, length, width].
func (c TextConfig) Embed(ids *graph.Value) *graph.Value {
	return ids.Embedding("model.text_model.embed_tokens", c.Vocabulary, c.Width)
}

// Decode turns embeddings [batch, length, width] into states of the same shape.
// past gives what came before, in each layer.
func (c TextConfig) Decode(g *graph.Graph, x *graph.Value, past func(layer int) graph.Past) *graph.Value {
	heads := graph.Heads{Query: c.Heads, KeyValue: c.KeyHeads, Size: c.HeadSize}
	rotary := g.Rotary(maxPositions, c.HeadSize, c.RotaryBase)
	queries, keys := c.Heads*c.HeadSize, c.KeyHeads*c.HeadSize
	if c.spread {
		x = x.Spread()
	}

	for n := range c.Layers {
		layer := fmt.Sprintf("model.text_model.layers.%d.", n)
		to := func(name string, out graph.Dim) graph.Projection {
			return graph.Projection{Name: layer + name, Out: out, Even: c.spread && name != "mlp.down_proj"}
		}
		x = x.Add(x.RMSNorm(layer+"input_layernorm", c.Epsilon).
			Linear(to("self_attn.q_proj", queries), to("self_attn.k_proj", keys), to("self_attn.v_proj", keys)).
			CausalAttention(heads, rotary, past(n)).
			Linear(to("self_attn.o_proj", c.Width)))

		h := x.RMSNorm(layer+"post_attention_layernorm", c.Epsilon)
		gate, up := h.Linear(to("mlp.gate_proj", c.Intermediate)), h.Linear(to("mlp.up_proj", c.Intermediate))
		x = x.Add(gate.SiLU().Mul(up).Linear(to("mlp.down_proj", c.Width)))
	}
	return x
}

// Logits turns states [batch, length, width] into scores [batch, length, vocabulary].
func (c TextConfig) Logits(states *graph.Value) *graph.Value {
	return states.RMSNorm("model.text_model.norm", c.Epsilon).Linear(graph.Projection{Name: "lm_head", Out: c.Vocabulary, Even: c.spread})
}
