package speech

import "math"

const (
	// hop is half a frame, 12 ms: short enough to keep consonants at high rates.
	hop = 256
	// reach is how far a frame may move to line up: half the period of a deep voice.
	reach = 140
)

// atRate changes a sound's speed and keeps its pitch, by overlapping frames
// where their waveforms agree (WSOLA). Piper's own length scale stalls at
// about twice normal speed, as no phoneme can be shorter than one of its frames.
func (s Sound) atRate(rate Rate) Sound {
	if rate == NormalRate {
		return s
	}
	padded := make(Sound, reach+len(s)+3*hop+2*reach)
	copy(padded[reach:], s)
	out := make(Sound, int(float64(len(s))/float64(rate)))
	carriesOn := reach // where the last frame would go on
	for at := 0; at < len(out); at += hop {
		start := bestMatch(padded, reach+int(float64(at)*float64(rate)), padded[carriesOn:][:hop])
		for i := range min(hop, len(out)-at) {
			fade := float32(1-math.Cos(math.Pi*float64(i)/hop)) / 2
			out[at+i] = (1-fade)*padded[carriesOn+i] + fade*padded[start+i]
		}
		carriesOn = start + hop
	}
	return out
}

// bestMatch returns the position, within reach of near, where sound is most like pattern.
func bestMatch(sound Sound, near int, pattern Sound) int {
	best, highest := near, 0.0
	for start := near - reach; start <= near+reach; start++ {
		var product, energy float32
		for i, value := range sound[start:][:len(pattern)] {
			product, energy = product+value*pattern[i], energy+value*value
		}
		if likeness := float64(product) / math.Sqrt(float64(energy)+1e-9); likeness > highest {
			best, highest = start, likeness
		}
	}
	return best
}
