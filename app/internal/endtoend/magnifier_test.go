package endtoend

import (
	"fmt"
	"image"
	"os/exec"
	"strings"
	"testing"
)

func TestAMagnifierIsToldWhereTheFocusAndTheCaretAre(t *testing.T) {
	d := newDesktop(t)
	d.start(program("descry-desktop"))
	window := d.window("Descry", "200")
	var focus, caret image.Rectangle
	follow := func(what string, met func() bool) {
		d.await(what, func() bool {
			found, _ := exec.CommandContext(t.Context(), "testdata/focus.py").Output() // It fails until there is a focus.
			_, err := fmt.Sscan(string(found), &focus.Min.X, &focus.Min.Y, &focus.Max.X, &focus.Max.Y, &caret.Min.X, &caret.Min.Y, &caret.Max.X, &caret.Max.Y)
			return err == nil && strings.Contains(string(found), what) && met()
		})
	}
	d.press(window, "ctrl+k")
	follow("Question", func() bool { return true })
	start := caret
	d.run("xdotool", "type", "mmmm")
	follow("Question", func() bool { return caret.Min.X > start.Min.X+40 })
	if !caret.In(focus) || focus.Min.X < 200 {
		t.Errorf("the caret is at %v, and the focus at %v", caret, focus)
	}

	// The bounds are right if a click there finds the control.
	d.press(window, "ctrl+l")
	follow("Path", func() bool { return true })
	d.run("xdotool", "mousemove", fmt.Sprint(start.Min.X+5), fmt.Sprint(start.Min.Y+5), "click", "1")
	follow("Question", func() bool { return true })
}
