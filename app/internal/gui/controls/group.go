package controls

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"descry/app/internal/a11y"
)

// Group makes one window's controls, routes its keys, and reports what happens to them.
type Group struct {
	Canvas fyne.Canvas
	// Commands returns those that keys can give now.
	Commands func() []Command
	// Changed is called when a Tree would differ from the last.
	Changed func()
	// Focused and Altered are called when the user moves to a control, or changes its value. Passed is given text that was typed, deleted or moved over.
	Focused, Altered func(Control)
	Passed           func(text string)
	// Offer reports whether a screen reader has taken a key.
	Offer func(a11y.KeyStroke) bool

	last  Control
	taken bool
}

// FocusQuietly moves the focus, for a caller that has something better to say.
func (g *Group) FocusQuietly(control Control) {
	g.last = control
	g.Canvas.Focus(control)
}

// Last returns the control that has the focus, or had when the window last did.
func (g *Group) Last() Control { return g.last }

// gained keeps quiet when it is only the window that has come back, as after a drop, which would cut off the result.
func (g *Group) gained(control Control) {
	moved := g.last != control
	g.last = control
	g.Reveal()
	if g.Changed(); moved {
		g.Focused(control)
	}
}

// Reveal scrolls to the focus.
func (g *Group) Reveal() {
	if page, is := g.Canvas.Content().(*Page); is && g.last != nil {
		page.reveal(g.last)
	}
}

// fire reports whether the key gives a command.
func (g *Group) fire(key Key) bool {
	all := g.Commands()
	at := slices.IndexFunc(all, func(c Command) bool { return c.Key == key && key.Name != "" })
	if at >= 0 {
		all[at].Do()
	}
	return at >= 0
}

func (g *Group) offer(event *fyne.KeyEvent, up bool) {
	var held fyne.KeyModifier
	if driver, is := fyne.CurrentApp().Driver().(desktop.Driver); is {
		held = driver.CurrentKeyModifiers()
	}
	g.taken = g.Offer(a11y.KeyStroke{
		Code: event.Physical.ScanCode, Up: up,
		Shift: held&fyne.KeyModifierShift != 0, Control: held&fyne.KeyModifierControl != 0, Alt: held&fyne.KeyModifierAlt != 0, Super: held&fyne.KeyModifierSuper != 0,
	}) && !up
}

// Tree returns a node for each thing that is showing. It goes by what is really
// in the window, so a widget that is no Control is not left out, but has no name.
func (g *Group) Tree() []a11y.Node { return g.walk(g.Canvas.Content(), fyne.Position{}) }

func (g *Group) walk(object fyne.CanvasObject, corner fyne.Position) (nodes []a11y.Node) {
	if object == nil || !object.Visible() {
		return nil
	}
	var inside []fyne.CanvasObject
	switch corner = corner.Add(object.Position()); object := object.(type) {
	case Control:
		return []a11y.Node{g.node(object, corner)}
	case *Page:
		inside = []fyne.CanvasObject{object.scroll}
	case *container.Scroll:
		inside = []fyne.CanvasObject{object.Content}
	case *fyne.Container:
		inside = object.Objects
	default:
		return []a11y.Node{{ID: a11y.NewIDs(1)}}
	}
	for _, child := range inside {
		nodes = append(nodes, g.walk(child, corner)...)
	}
	return nodes
}

func (g *Group) node(control Control, corner fyne.Position) a11y.Node {
	place := func(box Box) (pixels image.Rectangle) {
		pixels.Min.X, pixels.Min.Y = g.Canvas.PixelCoordinateForPosition(corner.Add(box.Position))
		pixels.Max.X, pixels.Max.Y = g.Canvas.PixelCoordinateForPosition(corner.Add(box.Position).Add(box.Size))
		return pixels
	}
	node := control.Node(place)
	node.Bounds, node.Focusable, node.Focus = place(Box{Size: control.Size()}), true, later(func() { g.Canvas.Focus(control) })
	return node
}

// Describe returns a control's node, without its place.
func Describe(control Control) a11y.Node {
	return control.Node(func(Box) image.Rectangle { return image.Rectangle{} })
}

// later makes a function safe to call from any goroutine.
func later(act func()) func() { return func() { fyne.Do(act) } }
