package smolvlm

import (
	"context"
	"fmt"
	"slices"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// cache has each layer's keys and then its values, each [rows, key heads, capacity, head size].
type cache []onnx.Tensor

func (c cache) free() {
	for _, tensor := range c {
		tensor.Free()
	}
}

// keeper holds caches where the decoder can write them in place.
type keeper interface {
	// resized returns a new cache of one row, with as much of from's first row as fits. From may be nil.
	resized(ctx context.Context, from cache, capacity int) (cache, error)
	// reordered uses a cache up, and returns one whose row i is row parents[i]. Its rows differ only from first up to end.
	reordered(ctx context.Context, from cache, parents []int, first, end int) (cache, error)
}

// inMemory is the keeper for the CPU.
type inMemory struct{ TextConfig }

func (m inMemory) tensor(values []float32, rows, capacity int) onnx.Tensor {
	return onnx.NewTensor(values, rows, int(m.KeyHeads), capacity, int(m.HeadSize))
}

func (m inMemory) resized(_ context.Context, from cache, capacity int) (cache, error) {
	made, headSize := make(cache, 2*m.Layers), capacity*int(m.HeadSize)
	for i := range made {
		values := make([]float32, int(m.KeyHeads)*headSize)
		for head := 0; head < int(m.KeyHeads) && from != nil; head++ {
			oldSize := from[i].Shape[2] * int(m.HeadSize)
			copy(values[head*headSize:][:headSize], from[i].Floats()[head*oldSize:][:oldSize])
		}
		made[i] = m.tensor(values, 1, capacity)
	}
	return made, nil
}

func (m inMemory) reordered(_ context.Context, from cache, parents []int, first, end int) (cache, error) {
	capacity, size := from[0].Shape[2], int(m.HeadSize)
	rowSize := int(m.KeyHeads) * capacity * size
	for i, tensor := range from {
		rows := tensor.Floats()
		for len(rows) < len(parents)*rowSize {
			rows = append(rows, rows[:rowSize]...)
		}
		var moves [][2][]float32
		for row, parent := range parents {
			for head := 0; head < rowSize && row != parent; head += capacity * size {
				part := func(row int) []float32 { return rows[row*rowSize+head:][first*size : end*size] }
				moves = append(moves, [2][]float32{part(row), slices.Clone(part(parent))})
			}
		}
		for _, move := range moves {
			copy(move[0], move[1])
		}
		from[i] = m.tensor(rows[:len(parents)*rowSize], len(parents), capacity)
	}
	return from, nil
}

// onCard keeps caches in a graphics card's memory. Copying them to and fro would take longer than the step itself.
type onCard struct {
	TextConfig
	mover     *onnx.Session
	precision onnx.Precision
}

// buildMover picks rows and positions from every tensor of a cache.
func (c TextConfig) buildMover(g *graph.Graph) {
	parents, positions := g.Input("parents", graph.Int32, g.Symbol("rows")), g.Input("positions", graph.Int32, g.Symbol("new"))
	for i := range 2 * c.Layers {
		past, present := cacheNames(i)
		g.Output(present, g.Input(past, g.CacheType(), g.Symbol("batch"), c.KeyHeads, g.Symbol("capacity"), c.HeadSize).Gather(0, parents).Gather(2, positions))
	}
}

func (c TextConfig) moverSignature() onnx.Signature {
	return c.withCache(onnx.Signature{Inputs: []string{"parents", "positions"}})
}

func (c onCard) resized(ctx context.Context, from cache, capacity int) (cache, error) {
	if from == nil {
		from = slices.Repeat(cache{onnx.Zeros(c.precision, 1, int(c.KeyHeads), 1, int(c.HeadSize))}, 2*c.Layers)
	}
	return c.move(ctx, from, []int{0}, capacity)
}

func (c onCard) reordered(ctx context.Context, from cache, parents []int, _, _ int) (cache, error) {
	stays := len(parents) == from[0].Shape[0]
	for row, parent := range parents {
		stays = stays && row == parent
	}
	if stays {
		return from, nil
	}
	defer from.free()
	return c.move(ctx, from, parents, from[0].Shape[2])
}

func (c onCard) move(ctx context.Context, from cache, parents []int, capacity int) (_ cache, err error) {
	positions := make([]int32, capacity)
	for i := range positions {
		positions[i] = int32(min(i, from[0].Shape[2]-1))
	}
	inputs, into := onnx.Tensors{"parents": onnx.NewTensor(narrowed(parents), len(parents)), "positions": onnx.NewTensor(positions, capacity)}, onnx.Tensors{}
	made := make(cache, len(from))
	for i := 0; i < len(made) && err == nil; i++ {
		past, present := cacheNames(i)
		made[i], err = c.mover.Keep(c.precision, len(parents), int(c.KeyHeads), capacity, int(c.HeadSize))
		inputs[past], into[present] = from[i], made[i]
	}
	if err == nil {
		_, err = c.mover.Run(ctx, inputs, into)
	}
	if err != nil {
		made.free()
		return nil, fmt.Errorf("moving the cache: %w", err)
	}
	return made, nil
}
