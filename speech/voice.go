package speech

import (
	"context"
	"fmt"
	"strings"

	"descry/models"
)

// Rate is a speed of speech, as a multiple of the voice's own.
type Rate float64

// The range of rates.
const (
	SlowestRate Rate = 0.5
	NormalRate  Rate = 1
	FastestRate Rate = 6
)

// Check refuses a rate that is out of range.
func (r Rate) Check() error {
	if r >= SlowestRate && r <= FastestRate {
		return nil
	}
	return fmt.Errorf("the rate must be from %v to %v times normal speed", SlowestRate, FastestRate)
}

// Voice turns text into sound. It is safe for concurrent use.
type Voice interface {
	// Synthesise is for a sentence or so. Record and Speaker take text of any length.
	Synthesise(ctx context.Context, text string, rate Rate) (Sound, error)
	Close() error
}

// ESpeakName is the name of the voice that needs no download.
const ESpeakName = "espeak-ng"

// IsESpeak reports whether a name means that voice.
func IsESpeak(name string) bool {
	return strings.EqualFold(name, ESpeakName) || strings.EqualFold(name, "espeak")
}

// OpenVoice returns espeak-ng, a SAPI voice, or a Piper voice that is installed. It never downloads.
func OpenVoice(store *models.Store, name string) (Voice, error) {
	if IsESpeak(name) {
		return ESpeak{}, nil
	} else if IsSystem(name) {
		return openSAPI(name)
	}
	installed, err := store.Find(name)
	if err != nil {
		return nil, err
	}
	if installed.Role != models.Voice {
		return nil, fmt.Errorf("the model %s is not a voice; its role is %s", installed.Name, installed.Role)
	}
	return openPiper(installed)
}

// Record returns all of a text's sound.
func Record(ctx context.Context, voice Voice, text string, rate Rate) (Sound, error) {
	var all Sound
	for piece := range pieces(text) {
		sound, err := voice.Synthesise(ctx, piece, rate)
		if err != nil {
			return nil, err
		}
		all = append(all, sound...)
	}
	return all, nil
}
