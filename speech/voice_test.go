package speech

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"descry/models"
	"descry/models/modelstest"
)

func TestEachVoiceSpeaksAtEachRate(t *testing.T) {
	const text = "A brown dog runs along the beach, with a red ball in its mouth. Two children watch it from the sand."
	for _, name := range []string{ESpeakName, models.DefaultVoice} {
		voice, err := OpenVoice(modelstest.Store(t, models.DefaultVoice), name)
		modelstest.Must(t, err)
		for _, rate := range []Rate{SlowestRate, NormalRate, 3, FastestRate} {
			sound, err := Record(t.Context(), voice, text, rate)
			modelstest.Must(t, err)
			if atNormal := sound.Duration().Seconds() * float64(rate); atNormal < 4.5 || atNormal > 8.5 || slices.Max(sound) < 0.1 {
				t.Errorf("%s at %v lasts %v, with a peak of %v", name, rate, sound.Duration(), slices.Max(sound))
			}
		}
		modelstest.Must(t, voice.Close())
	}
}

func TestTextIsNeverAnOptionOrACode(t *testing.T) {
	for text, want := range map[string]string{"--version": "vˈɜː", "[[dog]]": "dˈɒɡ", `<break time="9s"/>`: "bɹˈeɪk"} {
		if got, err := espeak(t.Context(), text, "-q", "--ipa", "-v", "en"); !strings.Contains(string(got), want) {
			t.Errorf("%q is read as %q, %v", text, got, err)
		}
	}
}

func TestPiecesAreShortAndLoseNothing(t *testing.T) {
	parts := rapid.SliceOf(rapid.SampledFrom([]string{"Word", " ", ". ", ", ", "\n", strings.Repeat("語", 70), "3.5", "?"}))
	modelstest.Property(t, func(t *rapid.T) {
		text := strings.Join(parts.Draw(t, "parts"), "")
		all := slices.Collect(pieces(text))
		bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if bare(strings.Join(all, "")) != bare(text) || slices.ContainsFunc(all, func(p string) bool { return p == "" || len(p) > longestPiece || !utf8.ValidString(p) }) {
			t.Errorf("%q", all)
		}
	})
}

func TestARateChangesTheLengthAndKeepsThePitch(t *testing.T) {
	const pitch = 200
	tone := make(Sound, 3*SampleRate)
	for i := range tone {
		tone[i] = float32(math.Sin(2 * math.Pi * pitch * float64(i) / SampleRate))
	}
	for _, rate := range []Rate{0.5, 1.5, 3, 6} {
		sound, cycles := tone.atRate(rate), 0.0
		for i := 1; i < len(sound); i++ {
			if sound[i-1] < 0 && sound[i] >= 0 {
				cycles++
			}
		}
		if seconds := sound.Duration().Seconds(); math.Abs(seconds*float64(rate)-3) > 0.01 || math.Abs(cycles/seconds-pitch) > 5 {
			t.Errorf("at %v it lasts %v seconds, at %v hertz", rate, seconds, cycles/seconds)
		}
	}
}

// counting is a voice that counts its sentences, and fails them all if it has a fault.
type counting struct {
	made  atomic.Int64
	fault error
}

func (c *counting) Synthesise(context.Context, string, Rate) (Sound, error) {
	c.made.Add(1)
	return Sound{1}, c.fault
}

func (*counting) Close() error { return nil }

func TestLongTextStartsBeforeItIsAllMade(t *testing.T) {
	var voice counting
	stop := errors.New("enough")
	err := (&Speaker{voice: &voice}).stream(t.Context(), strings.Repeat("A sentence. ", 1000), func(context.Context, Sound) error { return stop })
	if !errors.Is(err, stop) || voice.made.Load() > 5 {
		t.Errorf("%v, after %d sentences", err, voice.made.Load())
	}
}

func TestAFailingVoiceGivesWayToESpeak(t *testing.T) {
	sound, err := (&Speaker{voice: &counting{fault: errors.New("broken")}}).synthesise(t.Context(), "Still here.")
	if err != nil || sound.Duration() < 300*time.Millisecond {
		t.Errorf("%v of sound, %v", sound.Duration(), err)
	}
}

func TestOnlyALongFirstSentenceIsCutForAPromptStart(t *testing.T) {
	for text, want := range map[string][]string{
		"A kitchen with white cabinets and a stove. A door is open on the left of it.": {"A kitchen,", "with white cabinets and a stove.", "A door is open on the left of it."},
		"I'm not sure: A dog runs along a beach.":                                      {"I'm not sure,", "A dog runs along a beach."},
		"A cat on a bed.":                    {"A cat on a bed."},
		"The total comes to 1,250.00 today.": {"The total comes to 1,250.00 today."},
	} {
		if got := slices.Collect(promptly(text)); !slices.Equal(got, want) {
			t.Errorf("%q, want %q", got, want)
		}
	}
}
