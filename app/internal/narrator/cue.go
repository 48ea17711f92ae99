package narrator

import (
	"context"
	"math"
	"time"

	"descry/speech"
)

// tick is a soft, short note, at about a tenth of the loudness of speech.
var tick = func() speech.Sound {
	const hertz, loudness, samples = 660, 0.06, speech.SampleRate / 20
	sound := make(speech.Sound, samples)
	for i := range sound {
		sound[i] = float32(loudness * math.Sin(2*math.Pi*hertz*float64(i)/speech.SampleRate) * math.Sqrt(math.Sin(math.Pi*float64(i)/samples)))
	}
	return sound
}()

// markWork ticks at once, and then each second that nothing is being said, until ctx is done.
func (n *Narrator) markWork(ctx context.Context) {
	for wanted := true; ; wanted = n.queue.Idle() && !n.recital.paused() {
		if wanted && n.config.Output == nil {
			_ = n.mouth.perform(ctx, line{Sound: tick}) // Speech reports a missing device.
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
	}
}
