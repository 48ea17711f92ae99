package devicecheck

import (
	"math"
	"slices"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
)

// exact is seeded weights that lose nothing in 8 bits, so that all of a difference from float32 is the device's.
type exact struct{}

func (exact) Load(name string, shape []int) ([]float32, error) {
	values, err := checkpoint.Random(1).Load(name, shape)
	if len(shape) < 2 {
		return values, err
	}
	for block := range slices.Chunk(values, graph.BlockSize) {
		_, exponent := math.Frexp(float64(max(slices.Max(block), -slices.Min(block))) / math.MaxInt8)
		unit := math.Ldexp(1, exponent)
		for i, value := range block {
			block[i] = float32(math.Round(float64(value)/unit) * unit)
		}
		block[0] = float32(math.Copysign(math.MaxInt8*unit, float64(block[0]))) // the peak sets the block's scale
	}
	return values, err
}
