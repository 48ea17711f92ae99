package speech

import (
	"context"
	"errors"
	"strings"
)

// SAPIName is the name of Windows' default voice. That of another is this, a colon and its own.
const SAPIName = "sapi"

// IsSystem reports whether a name means a voice that needs no download: espeak-ng, or one of SAPI's.
func IsSystem(name string) bool {
	kind, _, _ := strings.Cut(name, ":")
	return IsESpeak(name) || strings.EqualFold(kind, SAPIName)
}

// Plain is the first of the system's own voices that works.
type Plain struct{}

// Synthesise implements Voice.
func (Plain) Synthesise(ctx context.Context, text string, rate Rate) (_ Sound, failures error) {
	for _, voice := range plainVoices {
		sound, err := voice.Synthesise(ctx, text, rate)
		if err == nil || ctx.Err() != nil {
			return sound, err
		}
		failures = errors.Join(failures, err)
	}
	return nil, failures
}

// Close does nothing.
func (Plain) Close() error { return nil }
