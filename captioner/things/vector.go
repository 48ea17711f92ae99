package things

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"

	"descry/captioner"
)

// Vector is how something looks. It is stored as little-endian float32, in base 64.
type Vector [captioner.ViewSize]float32

// MarshalText implements encoding.TextMarshaler.
func (v Vector) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, v[:])
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Vector) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err == nil {
		_, err = binary.Decode(raw, binary.LittleEndian, v[:])
	}
	if err == nil && !(math.Abs(v.cosine(v)-1) < 0.01) {
		err = errors.New("a vector is damaged")
	}
	return err
}

func (v *Vector) cosine(other *Vector) float64 {
	var sum float32
	for i := range v {
		sum += v[i] * other[i]
	}
	return float64(sum)
}

// nearest returns the highest cosine with any of some others, or -1.
func (v *Vector) nearest(others []Vector) float64 {
	best := -1.0
	for i := range others {
		best = max(best, v.cosine(&others[i]))
	}
	return best
}

func meanOf(all []Vector) *Vector {
	var mean Vector
	for _, one := range all {
		for i, value := range one {
			mean[i] += value
		}
	}
	length := float32(math.Sqrt(mean.cosine(&mean)))
	for i := range mean {
		mean[i] /= length
	}
	return &mean
}
