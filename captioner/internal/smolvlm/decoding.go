package smolvlm

import (
	"context"
	"slices"

	"descry/captioner/internal/search"
	"descry/models/onnx"
)

// decoding continues one prompt. The graph writes the cache in place.
type decoding struct {
	graphs *Graphs
	prompt []float32

	cache                          [][]float32 // each [rows, key heads, capacity, head size]
	promptLength, length, capacity int
}

// Continue returns a decoder that adds up to maxTokens tokens to a prompt's embeddings.
func (g *Graphs) Continue(prompt []float32, maxTokens int) search.Decoder {
	promptLength := len(prompt) / int(g.config.Text.Width)
	return &decoding{graphs: g, prompt: prompt, promptLength: promptLength, capacity: promptLength + maxTokens}
}

func (d *decoding) Start(ctx context.Context) (logits []float32, err error) {
	d.cache, d.length = make([][]float32, 2*d.graphs.config.Text.Layers), 0
	for i := range d.cache {
		d.cache[i] = make([]float32, d.rowSize())
	}
	width := int(d.graphs.config.Text.Width)
	for part := range slices.Chunk(d.prompt, d.graphs.tokensAtOnce*width) {
		if logits, err = d.run(ctx, part, 1, len(part)/width); err != nil {
			break
		}
	}
	return logits, err
}

func (d *decoding) Step(ctx context.Context, parents, tokens []int) ([][]float32, error) {
	embeddings, err := d.graphs.Embed(ctx, tokens)
	if err != nil {
		return nil, err
	}
	for i := range d.cache {
		d.cache[i] = d.reorder(d.cache[i], parents)
	}
	logits, err := d.run(ctx, embeddings, len(tokens), 1)
	return slices.Collect(slices.Chunk(logits, int(d.graphs.config.Text.Vocabulary))), err
}

func (d *decoding) rowSize() int {
	text := d.graphs.config.Text
	return int(text.KeyHeads) * d.capacity * int(text.HeadSize)
}

// reorder makes row i a copy of row parents[i]. All rows share the prompt, so only what follows it moves.
func (d *decoding) reorder(rows []float32, parents []int) []float32 {
	rowSize, headSize := d.rowSize(), int(d.graphs.config.Text.HeadSize)
	for len(rows) < len(parents)*rowSize {
		rows = append(rows, rows[:rowSize]...)
	}
	var moves [][2][]float32
	for row, parent := range parents {
		for head := 0; head < rowSize && row != parent; head += d.capacity * headSize {
			first, end := head+d.promptLength*headSize, head+d.length*headSize
			moves = append(moves, [2][]float32{rows[row*rowSize:][first:end], slices.Clone(rows[parent*rowSize:][first:end])})
		}
	}
	for _, move := range moves {
		copy(move[0], move[1])
	}
	return rows[:len(parents)*rowSize]
}

func (d *decoding) run(ctx context.Context, embeddings []float32, rows, added int) ([]float32, error) {
	text := d.graphs.config.Text
	d.length += added
	inputs, inPlace := onnx.Tensors{
		"embeddings": onnx.NewTensor(embeddings, rows, added, int(text.Width)),
		"last":       onnx.NewTensor(slices.Repeat([]int32{int32(d.length - 1)}, rows), rows),
		"total":      onnx.NewTensor([]int32{int32(d.length)}, 1),
	}, onnx.Tensors{}
	for i, values := range d.cache {
		past, present := cacheNames(i)
		inputs[past] = onnx.NewTensor(values, rows, int(text.KeyHeads), d.capacity, int(text.HeadSize))
		inPlace[present] = inputs[past]
	}
	outputs, err := d.graphs.decoder.Run(ctx, inputs, inPlace)
	return outputs["logits"].Floats(), err
}
