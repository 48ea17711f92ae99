package page

import (
	"image"
	"testing"

	"descry/captioner/internal/ocr"
)

const menuBar = "File Edit Search View Document Help"

// typed sets each line close under the last, as one cell.
func typed(lines ...string) (p Page) {
	for i, line := range lines {
		box := image.Rect(0, 20*i, 8*len(line), 20*i+16)
		p = append(p, ocr.Row{{Text: line, Box: box, Place: box, Confidence: 1, Weakest: 1}})
	}
	return p
}

func TestAMenuBarIsNoPartOfAParagraph(t *testing.T) {
	for _, c := range []struct {
		line, next string
		wraps      bool
	}{
		{menuBar, "hello world", false},
		{"File Edit View Terminal Tabs Help", "user@host:~$ ls", false},
		{"Notes for the meeting on Monday - Mousepad", menuBar, false},
		{"The letter came on Monday and", "was opened at once.", true},
		{"The bar has File, Edit and View at its left, and", "nothing at its right.", true},
	} {
		if p := typed(c.line, c.next); Wraps(p[0], p[1]) != c.wraps {
			t.Errorf("%+v", c)
		}
	}
}

func TestAScreensOpeningPassesOverACloseSetMenuBar(t *testing.T) {
	const first = "The letter came on Monday, and was opened at once."
	_, opening := typed(menuBar, first, "It held a cheque, and a short note of thanks.").Gist(8, true)
	if opening.text() != first {
		t.Error(opening.text())
	}
}
