package narrator

import (
	"context"
	"errors"
	"sync"

	"descry/models"
	"descry/speech"
)

const voiceRole = "voice"

// line is text to say, or a sound to play. With neither, the voice is only loaded.
type line struct {
	Folders     models.Folders
	Voice, Text string
	Sound       speech.Sound
	Rate        speech.Rate
	Volume      float64
}

type take struct {
	Mishap   *mishap
	NoDevice bool
}

// booth runs the voice and the sound device in a child process of their own.
// It can still speak when the desk has hung, and a new one finds a device that has come back.
type booth struct {
	speaker speech.Speaker
	// speaking keeps a line from starting before a cancelled one has stopped.
	speaking, loading sync.Mutex
	loaded            string
	voice             speech.Voice
}

func (b *booth) perform(ctx context.Context, wanted line, answer func(take)) {
	var err error
	b.speaker.SetRate(wanted.Rate)
	b.speaker.SetVolume(wanted.Volume)
	switch {
	case wanted.Sound != nil:
		err = b.speaker.Play(ctx, wanted.Sound)
	case wanted.Text == "":
		err = b.load(wanted)
	default:
		b.speaking.Lock()
		defer b.speaking.Unlock()
		err = b.speaker.Speak(ctx, wanted.Text)
	}
	if err != nil && ctx.Err() == nil {
		answer(take{mishapOf(err, Trouble(err)), errors.Is(err, speech.ErrNoDevice)})
	}
}

// load changes the voice. Until it has, the last one speaks, or the plain one.
func (b *booth) load(wanted line) error {
	b.loading.Lock()
	defer b.loading.Unlock()
	if b.loaded == wanted.Voice {
		return nil
	}
	voice, err := speech.OpenVoice(models.NewStore(wanted.Folders), wanted.Voice)
	if err != nil {
		return err
	}
	last := b.voice
	if b.loaded, b.voice = wanted.Voice, voice; last != nil {
		defer func() { _ = last.Close() }() // It has been replaced, so a fault in it no longer matters.
	}
	b.speaker.SetVoice(voice)
	return nil
}
