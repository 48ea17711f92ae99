package smolvlm

import (
	"context"
	"runtime"
	"slices"

	"descry/models/onnx"
)

// Decoding continues one prompt. The graph writes the cache in place.
type Decoding struct {
	graphs  *Graphs
	opening *Opening
	prompt  []float32 // what follows the opening

	cache                          cache
	promptLength, length, capacity int
}

// Opening is how several prompts start. It is computed once, with the first of them.
type Opening struct {
	embeddings []float32
	cache      cache
}

// Continue returns a decoder that adds up to maxTokens tokens to a prompt's embeddings, the first few of which are its opening.
func (g *Graphs) Continue(prompt []float32, opened, maxTokens int) *Decoding {
	at := opened * int(g.config.Text.Width)
	return g.continueFrom(&Opening{embeddings: prompt[:at]}, prompt[at:], maxTokens)
}

func (g *Graphs) continueFrom(opening *Opening, prompt []float32, maxTokens int) *Decoding {
	promptLength := (len(opening.embeddings) + len(prompt)) / int(g.config.Text.Width)
	return &Decoding{graphs: g, opening: opening, prompt: prompt, promptLength: promptLength, capacity: promptLength + maxTokens}
}

// Start implements search.Decoder.
func (d *Decoding) Start(ctx context.Context) (logits []float32, err error) {
	width, known := int(d.graphs.config.Text.Width), d.opening.cache != nil
	opened := len(d.opening.embeddings) / width
	d.Free()
	if d.cache, err = d.graphs.keeper.resized(ctx, d.opening.cache, d.capacity); err != nil {
		return nil, err
	}
	unread := d.prompt
	if d.length = opened; !known {
		unread, d.length = slices.Concat(d.opening.embeddings, d.prompt), 0
	}
	for part := range slices.Chunk(unread, d.graphs.tokensAtOnce*width) {
		if logits, err = d.run(ctx, part, 1, len(part)/width); err != nil {
			return nil, err
		}
	}
	if !known && opened > 0 {
		d.opening.cache, err = d.graphs.keeper.resized(ctx, d.cache, opened)
		runtime.AddCleanup(d.opening, cache.free, d.opening.cache) // since a scene is never closed
	}
	return logits, err
}

// Step implements search.Decoder.
func (d *Decoding) Step(ctx context.Context, parents, tokens []int) ([][]float32, error) {
	embeddings, err := d.graphs.Embed(ctx, tokens)
	if err == nil {
		d.cache, err = d.graphs.keeper.reordered(ctx, d.cache, parents, d.promptLength, d.length)
	}
	if err != nil {
		return nil, err
	}
	logits, err := d.run(ctx, embeddings, len(tokens), 1)
	return slices.Collect(slices.Chunk(logits, int(d.graphs.config.Text.Vocabulary))), err
}

// Free gives back what it holds of a graphics card's memory.
func (d *Decoding) Free() { d.cache.free() }

func (d *Decoding) run(ctx context.Context, embeddings []float32, rows, added int) ([]float32, error) {
	d.length += added
	inputs, inPlace := onnx.Tensors{
		"embeddings": onnx.NewTensor(embeddings, rows, added, int(d.graphs.config.Text.Width)),
		"last":       onnx.NewTensor(slices.Repeat([]int32{int32(d.length - 1)}, rows), rows),
		"total":      onnx.NewTensor([]int32{int32(d.length)}, 1),
	}, onnx.Tensors{}
	for i, tensor := range d.cache {
		past, present := cacheNames(i)
		inputs[past], inPlace[present] = tensor, tensor
	}
	outputs, err := d.graphs.decoder.Run(ctx, inputs, inPlace)
	return outputs["logits"].Floats(), err
}
