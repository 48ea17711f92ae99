package gui

import (
	"context"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"descry/app/internal/a11y"
	"descry/app/internal/gui/controls"
	"descry/app/internal/narrator"
	"descry/app/internal/settings"
	"descry/models/modelstest"
)

type silence struct{}

func (silence) Speak(context.Context, string) error { return nil }

func newWindow(t *testing.T, size int) *Window {
	t.Helper()
	chosen := settings.Defaults()
	chosen.TextSize = size
	w, voice := New(test.NewTempApp(t), narrator.Config{Store: modelstest.Store(t), Settings: chosen, Output: silence{}}, nil)
	w.views[settingsView].refresh = nil // The test driver has no thread to bring its answer back to.
	t.Cleanup(func() { modelstest.Must(t, voice.Close()) })
	return w
}

func TestInEveryViewTabReachesEveryControlInOrderAndEachHasANameAndFits(t *testing.T) {
	for _, size := range []int{100, 300} {
		w := newWindow(t, size)
		for _, one := range w.views {
			w.turnTo(one)
			w.Canvas().Focus(w.views[0].tab)
			nodes := w.group.Tree()
			for i := range len(nodes) + 1 { // and round to the first again
				node, focus := w.group.Tree()[i%len(nodes)], w.group.Last()
				if node.Name == "" || node.Role == a11y.Unknown || controls.Describe(focus).ID != node.ID || w.Canvas().Focused() != focus {
					t.Fatalf("in %s, Tab reaches %q in place of %+v", one.name, controls.Describe(focus).Name, node)
				}
				if !node.Bounds.In(image.Rect(0, 0, int(w.Canvas().Size().Width)+1, int(w.Canvas().Size().Height)+1)) || !holdsItsWords(focus) {
					t.Errorf("in %s at %d%%, %q at %v is cut off", one.name, size, node.Name, node.Bounds)
				}
				if i > 0 && i < len(nodes) && nodes[i].Bounds.Min.Y < nodes[i-1].Bounds.Max.Y && nodes[i].Bounds.Min.X < nodes[i-1].Bounds.Max.X {
					t.Errorf("in %s at %d%%, %q is not after %q", one.name, size, node.Name, nodes[i-1].Name)
				}
				w.Canvas().FocusNext()
			}
		}
	}
}

func holdsItsWords(control controls.Control) bool {
	if field, is := control.(*controls.Field); is {
		return field.Width() <= field.Size().Width
	}
	return !slices.ContainsFunc(test.WidgetRenderer(control).Objects(), func(object fyne.CanvasObject) bool {
		end := object.Position().Add(object.MinSize())
		_, isText := object.(*canvas.Text)
		return isText && (end.X > control.Size().Width || end.Y > control.Size().Height)
	})
}

func TestWrappingLosesNoLetter(t *testing.T) {
	newWindow(t, 100)
	modelstest.Property(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("aWé.  \n"))).Draw(t, "text")
		if got := strings.Join(controls.Plain.Wrap(text, rapid.Float32Range(1, 200).Draw(t, "room")), ""); got != text {
			t.Fatalf("%q", got)
		}
	})
}

func TestEveryThemeHasAContrastOfSevenToOne(t *testing.T) {
	luminance := func(c color.NRGBA) (sum float64) {
		for i, channel := range []uint8{c.R, c.G, c.B} {
			linear := float64(channel) / 255 / 12.92
			if channel > 10 {
				linear = math.Pow((float64(channel)/255+0.055)/1.055, 2.4)
			}
			sum += []float64{0.2126, 0.7152, 0.0722}[i] * linear
		}
		return sum + 0.05
	}
	for name, p := range palettes {
		pairs := [][2]color.NRGBA{{p.ink, p.selection}}
		for _, ground := range []color.NRGBA{p.page, p.well, p.button} {
			pairs = append(pairs, [2]color.NRGBA{p.ink, ground}, [2]color.NRGBA{p.faint, ground}, [2]color.NRGBA{p.focus, ground})
		}
		for _, pair := range pairs {
			if a, b := luminance(pair[0]), luminance(pair[1]); max(a, b)/min(a, b) < 7 {
				t.Errorf("%s: %v has %.1f", name, pair, max(a, b)/min(a, b))
			}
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
