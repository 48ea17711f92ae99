package speech

import (
	"context"
	"errors"
	"iter"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Speaker is an Output that plays a voice on the sound device. The zero value has the Plain voice, at the normal rate.
type Speaker struct {
	mutex sync.Mutex
	voice Voice
	rate  Rate
	// quieter is 1 less the volume, so that the zero value is heard.
	quieter float32
}

// SetVoice changes the voice, from the next sentence on. The caller still closes it.
func (s *Speaker) SetVoice(voice Voice) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.voice = voice
}

// SetRate changes the rate, from the next sentence on.
func (s *Speaker) SetRate(rate Rate) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.rate = rate
}

// SetVolume takes a share of the voice's own loudness, from 0 to 1.
func (s *Speaker) SetVolume(volume float64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.quieter = 1 - float32(volume)
}

// Speak plays each sentence while the next is made. With no sound device it returns ErrNoDevice.
func (s *Speaker) Speak(ctx context.Context, text string) error {
	speakers, err := openDevice()
	if err != nil {
		return err
	}
	if err := s.stream(ctx, text, s.Play); err != nil {
		return err
	}
	return speakers.drain(ctx)
}

// Play plays a sound, over whatever is being said.
func (s *Speaker) Play(ctx context.Context, sound Sound) error {
	speakers, err := openDevice()
	if err != nil {
		return err
	}
	s.mutex.Lock()
	volume := 1 - s.quieter
	s.mutex.Unlock()
	return speakers.play(ctx, sound, volume)
}

func (s *Speaker) stream(ctx context.Context, text string, play func(context.Context, Sound) error) error {
	group, ctx := errgroup.WithContext(ctx)
	ready := make(chan Sound, 1)
	group.Go(func() error {
		defer close(ready)
		for piece := range s.cut(text) {
			sound, err := s.synthesise(ctx, piece)
			if err != nil {
				return err
			}
			select {
			case ready <- sound:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		for sound := range ready {
			if err := play(ctx, sound); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

// cut starts with a short piece only for a voice that needs one, and at a rate at which that lasts until the next is made.
func (s *Speaker) cut(text string) iter.Seq[string] {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.voice == nil || s.voice == (ESpeak{}) || s.voice == (Plain{}) || s.rate > 2 {
		return pieces(text)
	}
	return promptly(text)
}

// synthesise falls back, since a plain voice is better than silence.
func (s *Speaker) synthesise(ctx context.Context, text string) (Sound, error) {
	s.mutex.Lock()
	voice, rate := s.voice, s.rate
	s.mutex.Unlock()
	if rate == 0 {
		rate = NormalRate
	}
	var failure error
	if voice != nil {
		sound, err := voice.Synthesise(ctx, text, rate)
		if failure = err; err == nil || ctx.Err() != nil {
			return sound, err
		}
	}
	sound, err := Plain{}.Synthesise(ctx, text, rate)
	if err != nil && failure != nil && failure.Error() != err.Error() {
		err = errors.Join(failure, err)
	}
	return sound, err
}
