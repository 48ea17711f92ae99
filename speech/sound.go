package speech

import (
	"errors"
	"io"
	"math"
	"time"

	"github.com/go-audio/audio"
	"github.com/go-audio/wav"
)

// SampleRate is that of every Sound, in hertz.
const SampleRate = 22050

// Sound is one channel of samples, from -1 to 1.
type Sound []float32

// Duration returns how long the sound lasts.
func (s Sound) Duration() time.Duration { return time.Duration(len(s)) * time.Second / SampleRate }

func sample16(value float32) int16 { return int16(max(-1, min(1, value)) * math.MaxInt16) }

// WriteWAV writes the sound as a 16-bit WAV file.
func (s Sound) WriteWAV(file io.WriteSeeker) error {
	const bits, channels, pcm = 16, 1, 1
	samples := &audio.IntBuffer{Format: &audio.Format{NumChannels: channels, SampleRate: SampleRate}, Data: make([]int, len(s))}
	for i, value := range s {
		samples.Data[i] = int(sample16(value))
	}
	encoder := wav.NewEncoder(file, SampleRate, bits, channels, pcm)
	return errors.Join(encoder.Write(samples), encoder.Close())
}

// resampled returns samples that were made at another sample rate as a Sound.
func resampled(samples []float32, from int) Sound {
	if from == SampleRate {
		return samples
	}
	sound := make(Sound, len(samples)*SampleRate/from)
	for i := range sound {
		at, part := math.Modf(float64(i) * float64(from) / SampleRate)
		before, after := samples[int(at)], samples[min(int(at)+1, len(samples)-1)]
		sound[i] = before + float32(part)*(after-before)
	}
	return sound
}
