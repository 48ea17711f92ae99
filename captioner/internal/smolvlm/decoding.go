package smolvlm

import (
	"context"
	"slices"

	"descry/captioner/internal/search"
	"descry/models/onnx"
)

// decoding continues one prompt. The graph writes the cache in place.
type decoding struct {
	graphs  *Graphs
	opening *Opening
	prompt  []float32 // what follows the opening

	cache                          [][]float32 // each [rows, key heads, capacity, head size]
	promptLength, length, capacity int
}

// Opening is how several prompts start. It is computed once, with the first of them.
type Opening struct {
	embeddings []float32
	cache      [][]float32 // each [key heads, length, head size]
}

// Continue returns a decoder that adds up to maxTokens tokens to a prompt's embeddings.
func (g *Graphs) Continue(prompt []float32, maxTokens int) search.Decoder {
	return g.continueFrom(&Opening{}, prompt, maxTokens)
}

func (g *Graphs) continueFrom(opening *Opening, prompt []float32, maxTokens int) search.Decoder {
	promptLength := (len(opening.embeddings) + len(prompt)) / int(g.config.Text.Width)
	return &decoding{graphs: g, opening: opening, prompt: prompt, promptLength: promptLength, capacity: promptLength + maxTokens}
}

func (d *decoding) Start(ctx context.Context) (logits []float32, err error) {
	text, known := d.graphs.config.Text, d.opening.cache != nil
	width, headSize := int(text.Width), int(text.HeadSize)
	opened := len(d.opening.embeddings) / width
	d.cache = make([][]float32, 2*text.Layers)
	for i := range d.cache {
		if d.cache[i] = make([]float32, d.rowSize()); known {
			copyHeads(d.cache[i], d.opening.cache[i], int(text.KeyHeads))
		}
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
	for i := 0; i < len(d.cache) && !known; i++ {
		d.opening.cache = append(d.opening.cache, make([]float32, int(text.KeyHeads)*opened*headSize))
		copyHeads(d.opening.cache[i], d.cache[i], int(text.KeyHeads))
	}
	return logits, nil
}

// copyHeads copies the positions that two caches of different lengths both have.
func copyHeads(to, from []float32, heads int) {
	toSize, fromSize := len(to)/heads, len(from)/heads
	for head := range heads {
		copy(to[head*toSize:][:toSize], from[head*fromSize:][:fromSize])
	}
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
