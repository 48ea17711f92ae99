package controls

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
)

// Type is a size and weight of the theme's letters.
type Type struct {
	Size fyne.ThemeSizeName
	Bold bool
}

// The types.
var (
	Plain = Type{Size: theme.SizeNameText}
	Large = Type{Size: theme.SizeNameHeadingText}
	bold  = Type{Size: theme.SizeNameText, Bold: true}
)

func (t Type) measure(text string) fyne.Size {
	return fyne.MeasureText(text, theme.Size(t.Size), fyne.TextStyle{Bold: t.Bold})
}

func (t Type) width(text string) float32 { return t.measure(strings.TrimRight(text, "\n")).Width }

// Height is that of a line.
func (t Type) Height() float32 { return t.measure("M").Height }

// Wrap breaks text into lines that fit. Joined, they are the text again.
func (t Type) Wrap(text string, room float32) (lines []string) {
	for paragraph := range strings.Lines(text) {
		line, used := "", float32(0)
		add := func(piece string) {
			if line != "" && used+t.width(strings.TrimRight(piece, " \n")) > room {
				lines, line, used = append(lines, line), "", 0
			}
			line, used = line+piece, used+t.width(piece)
		}
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			if t.width(strings.TrimRight(word, " \n")) <= room {
				add(word)
				continue
			}
			for _, letter := range word {
				add(string(letter))
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// Set draws lines, one below another.
func (t Type) Set(lines []string, box Box, align fyne.TextAlign, colour color.Color) (objects []fyne.CanvasObject) {
	for i, line := range lines {
		text := &canvas.Text{Text: strings.TrimRight(line, " \n"), Color: colour, TextSize: theme.Size(t.Size), TextStyle: fyne.TextStyle{Bold: t.Bold}, Alignment: align}
		text.Move(box.AddXY(0, float32(i)*t.Height()))
		text.Resize(fyne.NewSize(box.Width, t.Height()))
		objects = append(objects, text)
	}
	return objects
}

func (t Type) heightOf(text string, width float32) float32 {
	return float32(len(t.Wrap(text, width-2*inset())))*t.Height() + 2*inset()
}

// centred wraps text, and draws it midway down a box.
func (t Type) centred(text string, box Box, align fyne.TextAlign, colour color.Color) []fyne.CanvasObject {
	lines := t.Wrap(text, box.Width)
	box.Y += (box.Height - float32(len(lines))*t.Height()) / 2
	return t.Set(lines, box, align, colour)
}

func ink() color.Color { return theme.Color(theme.ColorNameForeground) }

// marked draws a band behind what is chosen, and returns the colour to write on it in.
func marked(box Box) (fyne.CanvasObject, color.Color) {
	band := fill(box, ink())
	band.CornerRadius = 4
	return band, theme.Color(theme.ColorNameBackground)
}
