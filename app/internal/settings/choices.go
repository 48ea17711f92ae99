package settings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"descry/app/internal/hotkey"
	"descry/models"
	"descry/models/onnx"
	"descry/speech"
)

// Settings is the content of settings.json.
type Settings struct {
	Format int    `json:"format"`
	Model  string `json:"model"`
	// FormerModel is the one that was in use before.
	FormerModel string      `json:"former_model,omitempty"`
	Device      string      `json:"device"`
	Voice       string      `json:"voice"`
	Rate        speech.Rate `json:"rate"`
	// Volume and TextSize are in percent.
	Volume     int   `json:"volume"`
	FullDetail bool  `json:"full_detail"`
	Theme      Theme `json:"theme"`
	TextSize   int   `json:"text_size"`
	// SelfVoice has the window say its controls while no screen reader runs.
	SelfVoice bool `json:"self_voice"`
	// Panel shows what is said of the screen in large type.
	Panel   bool    `json:"panel"`
	History Keeping `json:"history"`
	// Keys has only those that the user has changed.
	Keys hotkey.Bindings `json:"keys,omitempty"`
	Milestones
}

// Milestones are how far the first run has got. A reset leaves them.
type Milestones struct {
	// Downloading means that the user has agreed to a download that is not finished or paused.
	Downloading bool `json:"downloading,omitempty"`
	// Welcomed means that a picture has been described.
	Welcomed bool `json:"welcomed,omitempty"`
	// CaptureAllowed means that a desktop that asks for permission has given it.
	CaptureAllowed bool `json:"capture_allowed,omitempty"`
}

// Theme is the window's colours.
type Theme string

// The themes. System is light or dark, as the desktop is.
const (
	System   Theme = "system"
	Light    Theme = "light"
	Dark     Theme = "dark"
	Contrast Theme = "contrast"
)

// Keeping is which results are kept on disk.
type Keeping string

// What can be kept.
const (
	Nothing    Keeping = "nothing"
	Files      Keeping = "files"
	Everything Keeping = "everything"
)

// What the window offers. A file may have any number within the same range.
var (
	Themes    = []Theme{System, Light, Dark, Contrast}
	Keepings  = []Keeping{Nothing, Files, Everything}
	TextSizes = []int{100, 125, 150, 175, 200, 250, 300}
	Volumes   = []int{10, 20, 30, 40, 50, 60, 70, 80, 90, 100}
	Rates     = []speech.Rate{speech.SlowestRate, 0.75, speech.NormalRate, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5, speech.FastestRate}
)

// Step returns the value that is some steps along from another, and stops at the ends.
func Step[T cmp.Ordered](values []T, from T, steps int) T {
	at, _ := slices.BinarySearch(values, from)
	return values[max(0, min(len(values)-1, at+steps))]
}

// Uses reports whether a model is the one in use.
func (s Settings) Uses(model string) bool { return strings.EqualFold(s.Model, model) }

// Use changes the model, and remembers the last.
func (s *Settings) Use(model string) {
	if !s.Uses(model) {
		s.Model, s.FormerModel = model, s.Model
	}
}

// Other returns the model in use or, if that is the given one, the one before it.
func (s Settings) Other(model string) string {
	if !s.Uses(model) {
		return s.Model
	}
	return cmp.Or(s.FormerModel, models.DefaultCaptioner)
}

// Loudness is the volume as a voice takes it, from 0 to 1.
func (s Settings) Loudness() float64 { return float64(s.Volume) / 100 }

// Defaults returns what a new user has.
func Defaults() Settings {
	return Settings{
		Format: format, Model: models.DefaultCaptioner, Device: string(onnx.Auto), Voice: models.DefaultVoice, Rate: speech.NormalRate,
		Volume: 100, Theme: System, TextSize: 100, SelfVoice: true, History: Files,
	}
}

func (s Settings) check() error {
	_, err := onnx.ParseDevice(s.Device)
	return errors.Join(err, s.Rate.Check(), within("volume", s.Volume, Volumes), within("text_size", s.TextSize, TextSizes),
		among("theme", s.Theme, Themes), among("history", s.History, Keepings))
}

func within(name string, value int, steps []int) error {
	if value < slices.Min(steps) || value > slices.Max(steps) {
		return fmt.Errorf("%s must be from %d to %d", name, slices.Min(steps), slices.Max(steps))
	}
	return nil
}

func among[T comparable](name string, value T, all []T) error {
	if !slices.Contains(all, value) {
		return fmt.Errorf("%s must be one of %v", name, all)
	}
	return nil
}
