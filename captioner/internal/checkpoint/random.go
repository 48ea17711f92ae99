package checkpoint

import (
	"hash/crc64"
	"math"
	"math/rand/v2"
	"strings"
)

// Random makes up weights from a seed, for checks that need no download. A
// name always gets the same values, scaled so that activations stay near 1.
type Random uint64

var nameHash = crc64.MakeTable(crc64.ISO)

// Load never fails.
func (seed Random) Load(name string, shape []int) ([]float32, error) {
	inputs := 1
	for _, size := range shape[1:] {
		inputs *= size
	}
	centre, spread := 0.0, math.Sqrt(3/float64(inputs))
	if len(shape) == 1 {
		spread = 0.1
		if strings.HasSuffix(name, ".weight") || strings.HasSuffix(name, ".running_var") { // those of a norm
			centre = 1
		}
	}
	random := rand.New(rand.NewPCG(uint64(seed), crc64.Checksum([]byte(name), nameHash)))
	values := make([]float32, shape[0]*inputs)
	for i := range values {
		values[i] = float32(centre + spread*(2*random.Float64()-1))
	}
	return values, nil
}
