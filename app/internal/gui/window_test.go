package gui

import (
	"context"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"descry/app/internal/narrator"
	"descry/app/internal/settings"
	"descry/models/modelstest"
	"descry/speech"
)

type mouth chan string

func (mouth) SetVoice(speech.Voice)                    {}
func (mouth) Play(context.Context, speech.Sound) error { return nil }
func (mouth) SetRate(speech.Rate)                      {}

func (m mouth) Speak(_ context.Context, text string) error {
	m <- text
	return nil
}

func TestTabSaysEachControlsNameRoleAndKeyAndEnterPresses(t *testing.T) {
	heard := make(mouth, 100)
	w, voice := New(test.NewTempApp(t), narrator.Config{Store: modelstest.Store(t), Settings: settings.Defaults(), Mouth: heard})
	defer func() { modelstest.Must(t, voice.Close()) }()
	for _, want := range []string{
		"Open, button, Control O.", "Repeat, button, Control R.", "Stop, button, Escape.", "Copy, button, Control C.",
		"Slower, button, Control Down.", "Faster, button, Control Up.", "Read text, button, Control T.", "More, button, Control M.",
		"Pause, button, Control P.", "Back, button, Control B.", "Next, button, Control N.", "Start at login, button.",
		"Question about the picture, text field, Control K.", "Path of a picture or folder, text field, Control L.",
		"Status, text.", "Description, text. " + narrator.Invitation, "Open, button, Control O.", "Repeat, button, Control R.",
	} {
		w.Canvas().FocusNext()
		if got := <-heard; got != want {
			t.Errorf("heard %q, want %q", got, want)
		}
	}
	w.Canvas().Focused().FocusGained() // as when the window comes back to the front
	w.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	if got := <-heard; got != "Nothing has been described yet." {
		t.Errorf("heard %q", got)
	}
	for _, control := range w.group.Controls() {
		if about := control.Describe(); about.Name == "" || about.Role == "" {
			t.Errorf("%T is %+v", control, about)
		}
	}
}

func TestTypedPaths(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for text, want := range map[string][]string{
		` "/a b.jpg" `: {"/a b.jpg"}, "~/a.jpg": {"/home/me/a.jpg"}, "file:///a%20%23b.jpg": {"/a #b.jpg"}, "/100%.jpg": {"/100%.jpg"}, " ": nil,
	} {
		if got := typedPaths(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
