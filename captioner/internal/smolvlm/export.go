package smolvlm

import (
	"context"
	_ "embed" // for Manual
	"fmt"
	"path/filepath"
	"slices"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// ExportVersion must go up whenever Export would write something else, so that stored exports are made again.
const ExportVersion = 2

// Manual is a page on the inputs and outputs of an export.
//
//go:embed manual.md
var Manual string

const (
	visionFile    = "vision.onnx"
	embeddingFile = "embedding.onnx"
	decoderFile   = "decoder.onnx"
	moverFile     = "mover.onnx"
	adaptedFile   = "adapted.onnx"
)

var (
	visionSignature    = onnx.Signature{Inputs: []string{"pixels"}, Outputs: []string{"picture"}}
	embeddingSignature = onnx.Signature{Inputs: []string{"ids"}, Outputs: []string{"embeddings"}}
)

// cacheNames gives the decoder's input and output for one cache tensor: each layer has keys, then values.
func cacheNames(tensor int) (past, present string) {
	name := fmt.Sprint([]string{"keys", "values"}[tensor%2], tensor/2)
	return "past_" + name, "present_" + name
}

func (c TextConfig) decoderSignature() onnx.Signature {
	return c.withCache(onnx.Signature{Inputs: []string{"embeddings", "last", "total"}, Outputs: []string{"logits"}})
}

func (c TextConfig) withCache(signature onnx.Signature) onnx.Signature {
	for tensor := range 2 * c.Layers {
		past, present := cacheNames(tensor)
		signature.Inputs, signature.Outputs = append(signature.Inputs, past), append(signature.Outputs, present)
	}
	return signature
}

// Export writes the model's graphs into dir.
func (c Config) Export(ctx context.Context, dir string, target graph.Target, weights graph.Weights) error {
	builds := map[string]func(*graph.Graph){visionFile: c.buildVision, embeddingFile: c.Text.buildEmbedding}
	if target.ForCard() {
		builds[moverFile] = c.Text.buildMover
	}
	for file, build := range builds {
		if _, err := graph.Write(ctx, filepath.Join(dir, file), target, weights, build); err != nil {
			return err
		}
	}
	return c.Text.writeDecoder(ctx, filepath.Join(dir, decoderFile), target, weights)
}

// ExportAdapted writes a second decoder into dir, from weights with an adapter merged in.
func (c Config) ExportAdapted(ctx context.Context, dir string, target graph.Target, merged graph.Weights) error {
	return c.Text.writeDecoder(ctx, filepath.Join(dir, adaptedFile), target, merged)
}

func (c TextConfig) writeDecoder(ctx context.Context, path string, target graph.Target, weights graph.Weights) error {
	if c.spread = target == graph.CPU && c.Width%graph.BlockSize == 0 && c.HeadSize%graph.BlockSize == 0; c.spread {
		weights = spreadWeights{weights}
	}
	_, err := graph.Write(ctx, path, target, weights, c.buildDecoder)
	return err
}

// Parameters lists the weights that Export needs.
func (c Config) Parameters() []graph.Parameter {
	return slices.Concat(graph.Survey(c.buildVision), graph.Survey(c.Text.buildEmbedding), graph.Survey(c.Text.buildDecoder))
}

func (c Config) buildVision(g *graph.Graph) {
	g.Output("picture", c.See(g, g.Input("pixels", graph.Float32, 1, 3, c.Vision.ImageSize, c.Vision.ImageSize)))
}

func (c TextConfig) buildEmbedding(g *graph.Graph) {
	g.Output("embeddings", c.Embed(g.Input("ids", graph.Int64, g.Symbol("count"))))
}

func (c TextConfig) buildDecoder(g *graph.Graph) {
	batch := g.Symbol("batch")
	embeddings := g.Input("embeddings", graph.Float32, batch, g.Symbol("length"), c.Width)
	last, total := g.Input("last", graph.Int32, batch), g.Input("total", graph.Int32, 1)
	past := func(tensor int) *graph.Value {
		name, _ := cacheNames(tensor)
		return g.Input(name, g.CacheType(), batch, c.KeyHeads, g.Symbol("capacity"), c.HeadSize)
	}
	caches := make([]*graph.Cache, c.Layers)
	for n := range caches {
		caches[n] = &graph.Cache{Keys: past(2 * n), Values: past(2*n + 1), Last: last, Total: total}
	}

	g.Output("logits", c.Logits(c.Decode(g, embeddings, func(layer int) graph.Past { return caches[layer] }).Final(1)))
	for n, cache := range caches {
		for i, value := range []*graph.Value{cache.Keys, cache.Values} {
			_, name := cacheNames(2*n + i)
			g.Output(name, value)
		}
	}
}
