package controls

import (
	"image"

	"fyne.io/fyne/v2"

	"descry/app/internal/a11y"
)

// Button gives a command on a click, Space or Enter.
type Button struct {
	base
	Command Command
	// Marked is true of the button for the view that is showing.
	Marked bool
}

// Button makes one.
func (g *Group) Button(command Command) *Button {
	b := &Button{Command: command}
	b.init(g, b, command.Name)
	return b
}

// Node implements Control.
func (b *Button) Node(func(Box) image.Rectangle) a11y.Node {
	return a11y.Node{ID: b.id, Role: a11y.Button, Name: b.Command.Name, Key: b.Command.Key.String(), Focused: b.focused, Press: later(b.Command.Do)}
}

// Width implements Control.
func (b *Button) Width() float32 { return bold.width(b.Command.Name) + 3*inset() }

// HeightFor implements Control.
func (b *Button) HeightFor(width float32) float32 { return bold.heightOf(b.Command.Name, width) }

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) { b.Command.Do() }

func (b *Button) press(key Key) bool {
	if key.presses() {
		b.Command.Do()
	}
	return key.presses()
}

func (b *Button) paint(box Box) []fyne.CanvasObject {
	if !b.Marked {
		return bold.centred(b.Command.Name, box, fyne.TextAlignCenter, ink())
	}
	band, colour := marked(box)
	return append([]fyne.CanvasObject{band}, bold.centred(b.Command.Name, box, fyne.TextAlignCenter, colour)...)
}
