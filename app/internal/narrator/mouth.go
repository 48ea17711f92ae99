package narrator

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"descry/app/internal/child"
	"descry/app/internal/settings"
	"descry/models"
	"descry/speech"
)

// ScreenReader speaks and brailles for us while it runs.
type ScreenReader interface {
	Running() bool
	Present(text string) (taken bool)
}

// mouth gives each passage to exactly one voice: the screen reader's, speech-dispatcher's, or our own.
type mouth struct {
	reader   ScreenReader
	folders  models.Folders
	settings func() settings.Settings
	booth    child.Process[line, take]
	// restarted means that the booth has lost its voice.
	restarted atomic.Bool
}

func (m *mouth) readerRuns() bool { return m.reader != nil && m.reader.Running() }

// Speak implements speech.Output.
func (m *mouth) Speak(ctx context.Context, text string) error {
	chosen := m.settings()
	if m.readerRuns() && m.reader.Present(text) {
		return nil
	}
	// If speech-dispatcher fails, a plain voice is better than silence.
	if speech.IsDispatcher(chosen.Voice) && (speech.Dispatcher{Voice: chosen.Voice, Rate: chosen.Rate, Volume: chosen.Loudness()}).Speak(ctx, text) == nil {
		return nil
	}
	err := m.perform(ctx, line{Text: text})
	if err != nil && m.restarted.Load() {
		err = m.perform(ctx, line{Text: text})
	}
	if err == nil && m.restarted.Swap(false) {
		go m.load(context.Background()) //nolint:errcheck // It was said why, when this voice was first loaded.
	}
	return err
}

// load brings in the chosen voice, if it is one that needs loading.
func (m *mouth) load(ctx context.Context) error {
	if speech.IsDispatcher(m.settings().Voice) {
		return nil
	}
	return m.perform(ctx, line{})
}

func (m *mouth) perform(ctx context.Context, wanted line) (failure error) {
	const patience = 3 * time.Minute
	chosen := m.settings()
	wanted.Folders, wanted.Voice, wanted.Rate, wanted.Volume = m.folders, chosen.Voice, chosen.Rate, chosen.Loudness()
	var deaf bool
	err := m.booth.Call(ctx, wanted, patience, func(made take) { failure, deaf = made.Mishap, made.NoDevice })
	if deaf { // A process gets only one try at the sound device.
		m.booth.Close()
	}
	if deaf || err != nil && ctx.Err() == nil {
		m.restarted.Store(true)
	}
	return errors.Join(err, failure)
}
