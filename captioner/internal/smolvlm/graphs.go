package smolvlm

import (
	"context"
	"errors"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// Graphs is an export, loaded. It deals in numbers; Model adds pictures and words.
type Graphs struct {
	config                            Config
	vision, embedding, decoder, mover *onnx.Session
	keeper                            keeper
	tokensAtOnce                      int
}

// OpenGraphs loads what Export wrote into dir, for a target.
func OpenGraphs(dir string, config Config, target graph.Target, options onnx.Options) (*Graphs, error) {
	g := &Graphs{config: config, tokensAtOnce: maxPositions}
	var loading errgroup.Group
	load := func(into **onnx.Session, file string, signature onnx.Signature, options onnx.Options) {
		loading.Go(func() (err error) {
			*into, err = onnx.Open(filepath.Join(dir, file), signature, options)
			return err
		})
	}
	load(&g.vision, visionFile, visionSignature, options)
	load(&g.decoder, decoderFile, config.Text.decoderSignature(), options)
	// A few rows of a mapped table cost nothing to read, and the whole would cost a GPU much to hold.
	load(&g.embedding, embeddingFile, embeddingSignature, onnx.Options{Device: onnx.Device{Provider: onnx.CPU}, Threads: 1})
	if options.Device.Keeps() {
		load(&g.mover, moverFile, config.Text.moverSignature(), options)
	}
	if err := loading.Wait(); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	if g.keeper = (inMemory{config.Text}); g.mover != nil {
		g.keeper, g.tokensAtOnce = onCard{config.Text, g.mover, target.CachePrecision()}, graph.SafeQueries
	}
	return g, nil
}

// OpenVision loads only what Encode needs.
func OpenVision(dir string, config Config, options onnx.Options) (_ *Graphs, err error) {
	g := &Graphs{config: config}
	g.vision, err = onnx.Open(filepath.Join(dir, visionFile), visionSignature, options)
	return g, err
}

// Close frees the graphs.
func (g *Graphs) Close() error {
	return errors.Join(g.vision.Close(), g.embedding.Close(), g.decoder.Close(), g.mover.Close())
}

// See returns the picture tokens for pixels of shape [3, size, size].
func (g *Graphs) See(ctx context.Context, pixels []float32) ([]float32, error) {
	size := int(g.config.Vision.ImageSize)
	outputs, err := g.vision.Run(ctx, onnx.Tensors{"pixels": onnx.NewTensor(pixels, 1, 3, size, size)}, nil)
	return outputs["picture"].Floats(), err
}

// Embed returns the embeddings of tokens, one after another.
func (g *Graphs) Embed(ctx context.Context, tokens []int) ([]float32, error) {
	ids := make([]int64, len(tokens))
	for i, token := range tokens {
		ids[i] = int64(token)
	}
	outputs, err := g.embedding.Run(ctx, onnx.Tensors{"ids": onnx.NewTensor(ids, len(ids))}, nil)
	return outputs["embeddings"].Floats(), err
}
