package siglip

import (
	"image"

	"descry/captioner/internal/graph"
)

// The text tower's own sizes.
const (
	Vocabulary = 32_000
	// SentenceLength is what every sentence is padded to, as in training.
	SentenceLength = 64
)

// Base returns the sizes of siglip-base-patch16-224.
func Base() Config {
	return Config{ImageSize: 224, PatchSize: 16, Width: 768, Intermediate: 3072, Heads: 12, Layers: 12, Epsilon: 1e-6}
}

// EmbedWindows turns pixels [1, 3, size, size] into unit vectors, [windows, width]. Each pools the patches of one window, and the whole grid gives SigLIP's own.
func (c Config) EmbedWindows(g *graph.Graph, pixels *graph.Value, windows []image.Rectangle) *graph.Value {
	const head = "vision_model.head."
	patches := c.Vision(g, "vision_model.", pixels)

	// One learned query pools the patches.
	weights := g.Weight(head+"attention.in_proj_weight", 3*c.Width, c.Width).Split(0, 3)
	biases := g.Weight(head+"attention.in_proj_bias", 3*c.Width).Split(0, 3)
	project := func(x *graph.Value, part int) *graph.Value { return x.MatMul(weights[part].Turned()).Add(biases[part]) }
	count, grid := graph.Dim(len(windows)), int(c.Grid())
	var mask []float32
	for _, window := range windows {
		for patch := range grid * grid {
			if mask = append(mask, 0); !image.Pt(patch%grid, patch/grid).In(window) {
				mask[len(mask)-1] = graph.Hidden
			}
		}
	}
	x := project(g.Weight(head+"probe", 1, 1, c.Width), 0).Expand(1, count, c.Width).
		AttendTo(project(patches, 1), project(patches, 2), c.Heads, graph.Constant(g, mask, count, patches.Shape[1])).
		Linear(biased(head+"attention.out_proj", c.Width))
	return unit(x.Add(c.perceptron(head, x.LayerNorm(head+"layernorm", c.Epsilon))).Rows())
}

// EmbedSentences turns token ids [batch, SentenceLength] into unit vectors, [batch, width].
func (c Config) EmbedSentences(g *graph.Graph, ids *graph.Value) *graph.Value {
	const tower = "text_model."
	x := ids.Embedding(tower+"embeddings.token_embedding", Vocabulary, c.Width).
		Add(g.Weight(tower+"embeddings.position_embedding.weight", SentenceLength, c.Width))
	return unit(c.encode(tower, x).Final(1).LayerNorm(tower+"final_layer_norm", c.Epsilon).Linear(biased(tower+"head", c.Width)).Rows())
}

func unit(x *graph.Value) *graph.Value { return x.Div(x.Mul(x).Sum(-1).Sqrt()) }
