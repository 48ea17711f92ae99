package narrator

import (
	"context"
	"errors"
	"sync"
	"time"

	"descry/app/internal/child"
	"descry/models"
	"descry/speech"
)

const voiceRole = "voice"

// line is text for a voice to say. With none, the voice is only loaded.
type line struct {
	Folders     models.Folders
	Voice, Text string
	Rate        speech.Rate
}

type take struct {
	Sound  speech.Sound
	Mishap *mishap
}

// booth runs a voice's model in a child process of its own, so that it can still speak when the desk has hung.
type booth struct {
	mutex sync.Mutex
	voice speech.Voice
}

func (b *booth) synthesise(ctx context.Context, wanted line, answer func(take)) {
	var made take
	voice, err := b.open(wanted)
	if err == nil && wanted.Text != "" {
		made.Sound, err = voice.Synthesise(ctx, wanted.Text, wanted.Rate)
	}
	if err != nil {
		made.Mishap = mishapOf(err, Trouble(err))
	}
	answer(made)
}

func (b *booth) open(wanted line) (speech.Voice, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.voice == nil {
		voice, err := speech.OpenVoice(models.NewStore(wanted.Folders), wanted.Voice)
		if err != nil {
			return nil, err
		}
		b.voice = voice
	}
	return b.voice, nil
}

// distantVoice is the one in the booth. When it fails, a speech.Speaker says that sentence with espeak-ng.
type distantVoice struct {
	booth   child.Process[line, take]
	folders models.Folders
	name    string
}

func (v *distantVoice) Synthesise(ctx context.Context, text string, rate speech.Rate) (sound speech.Sound, failure error) {
	const patience = 20 * time.Second
	err := v.booth.Call(ctx, line{v.folders, v.name, text, rate}, patience, func(made take) {
		if sound = made.Sound; made.Mishap != nil {
			failure = made.Mishap
		}
	})
	return sound, errors.Join(err, failure)
}

func (v *distantVoice) Close() error {
	v.booth.Close()
	return nil
}
