// Package controls holds everything that a window is built from. Each control can say what
// it is, since Fyne tells a screen reader nothing, and each wraps its words, so that large type is never cut off.
package controls

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"descry/app/internal/a11y"
)

// Control is a part of a window.
type Control interface {
	fyne.Widget
	fyne.Focusable
	// Node leaves out what the group fills in. place turns a box within the control into pixels of the window.
	Node(place func(Box) image.Rectangle) a11y.Node
	// Width is what it would like, and HeightFor what it needs.
	Width() float32
	HeightFor(width float32) float32
}

// Box is a rectangle in Fyne's units.
type Box struct {
	fyne.Position
	fyne.Size
}

// painter is a control that draws itself.
type painter interface {
	Control
	// paint draws within a box.
	paint(Box) []fyne.CanvasObject
	// press reports whether the control has a use for a key.
	press(Key) bool
}

// base gives a painter its frame, its focus ring and the window's keys.
type base struct {
	widget.BaseWidget
	self    painter
	group   *Group
	id      uint64
	name    string
	focused bool
}

func (b *base) init(g *Group, self painter, name string) {
	b.self, b.group, b.id, b.name = self, g, a11y.NewIDs(1), name
	b.ExtendBaseWidget(self)
}

// The ring's width, and how far within a control's edge its content is.
func ring() float32  { return theme.Size(theme.SizeNameText) / 4 }
func inset() float32 { return ring() + 4 }

func (b *base) inner() Box {
	return Box{fyne.NewSquareOffsetPos(inset()), b.Size().SubtractWidthHeight(2*inset(), 2*inset())}
}

func (b *base) changed() {
	b.Refresh()
	b.group.Changed()
}

// FocusGained implements fyne.Focusable.
func (b *base) FocusGained() {
	b.focused = true
	b.Refresh()
	b.group.gained(b.self)
}

// FocusLost implements fyne.Focusable.
func (b *base) FocusLost() {
	b.focused = false
	b.changed()
}

// TypedRune implements fyne.Focusable.
func (*base) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (b *base) TypedKey(event *fyne.KeyEvent) { b.typed(Key{Name: event.Name}) }

// TypedShortcut implements fyne.Shortcutable.
func (b *base) TypedShortcut(shortcut fyne.Shortcut) { b.typed(keyOf(shortcut)) }

func (b *base) typed(key Key) {
	if !b.group.taken && !b.self.press(key) {
		b.group.fire(key)
	}
}

// KeyDown implements desktop.Keyable.
func (b *base) KeyDown(event *fyne.KeyEvent) { b.group.offer(event, false) }

// KeyUp implements desktop.Keyable.
func (b *base) KeyUp(event *fyne.KeyEvent) { b.group.offer(event, true) }

// CreateRenderer implements fyne.Widget.
func (b *base) CreateRenderer() fyne.WidgetRenderer { return &renderer{base: b} }

type renderer struct {
	*base
	objects []fyne.CanvasObject
	drawn   fyne.Size
}

// Layout must leave a control of the same size alone. Fyne lays out the parent of any new object, so it would repaint for ever.
func (r *renderer) Layout(size fyne.Size) {
	if size != r.drawn {
		r.Refresh()
	}
}

func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }
func (*renderer) MinSize() fyne.Size             { return fyne.Size{} }
func (*renderer) Destroy()                       {}

func (r *renderer) Refresh() {
	r.drawn = r.Size()
	frame := fill(Box{Size: r.Size()}, theme.Color(theme.ColorNameInputBackground))
	if _, isButton := r.self.(*Button); isButton {
		frame.FillColor = theme.Color(theme.ColorNameButton)
	}
	if frame.CornerRadius, frame.StrokeWidth, frame.StrokeColor = 8, 1.5, theme.Color(theme.ColorNameInputBorder); r.focused {
		frame.StrokeWidth, frame.StrokeColor = ring(), theme.Color(theme.ColorNamePrimary)
	}
	if r.objects = []fyne.CanvasObject{frame}; r.inner().Width > 0 {
		r.objects = append(r.objects, r.self.paint(r.inner())...)
	}
	canvas.Refresh(r.self)
}

func fill(box Box, colour color.Color) *canvas.Rectangle {
	filled := canvas.NewRectangle(colour)
	filled.Move(box.Position)
	filled.Resize(box.Size)
	return filled
}
