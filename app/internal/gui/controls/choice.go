package controls

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"descry/app/internal/a11y"
)

// Choice is one of some values. The arrows step through them, with no list to open.
type Choice struct {
	base
	values []string
	at     int
	chosen func(index int)
	isBox  bool
}

// Choice makes one with no values yet.
func (g *Group) Choice(name string, chosen func(index int)) *Choice {
	c := &Choice{chosen: chosen, values: []string{""}}
	c.init(g, c, name)
	return c
}

// CheckBox makes a choice of off and on.
func (g *Group) CheckBox(name string, switched func(on bool)) *Choice {
	c := g.Choice(name, func(index int) { switched(index == 1) })
	c.isBox, c.values = true, []string{"", ""}
	return c
}

// Set replaces the values, and says which is chosen.
func (c *Choice) Set(values []string, at int) {
	c.values, c.at = values, at
	c.changed()
}

// SetOn is Set for a check box.
func (c *Choice) SetOn(on bool) { c.Set(c.values, map[bool]int{true: 1}[on]) }

// Node implements Control.
func (c *Choice) Node(func(Box) image.Rectangle) a11y.Node {
	node := a11y.Node{ID: c.id, Role: a11y.CheckBox, Name: c.name, Focused: c.focused, Checked: c.at == 1, Press: later(c.cycle)}
	if !c.isBox {
		node.Role, node.Checked, node.Value, node.Index, node.Count = a11y.Slider, false, c.values[c.at], c.at, len(c.values)
	}
	return node
}

func (c *Choice) text() string {
	if c.isBox {
		return c.name
	}
	return c.name + ": " + c.values[c.at]
}

// mark is the width of the box, or of an arrow.
func mark() float32 { return Plain.Height() * 1.2 }

// Width implements Control. It is the same for all, so that they line up, and do not move as they change.
func (*Choice) Width() float32 { return 18 * theme.Size(theme.SizeNameText) }

// HeightFor implements Control.
func (c *Choice) HeightFor(width float32) float32 { return Plain.heightOf(c.text(), width-2*mark()) }

// Tapped implements fyne.Tappable.
func (c *Choice) Tapped(event *fyne.PointEvent) {
	if c.group.FocusQuietly(c); !c.isBox && event.Position.X > c.Size().Width-2*mark()-inset() {
		c.choose(c.at + map[bool]int{true: 1, false: -1}[event.Position.X > c.Size().Width-mark()-inset()])
	} else {
		c.cycle()
	}
}

func (c *Choice) cycle() { c.choose((c.at + 1) % len(c.values)) }

func (c *Choice) choose(at int) {
	if at = max(0, min(len(c.values)-1, at)); at != c.at {
		c.Set(c.values, at)
		c.chosen(at)
	}
	c.group.Altered(c)
}

func (c *Choice) press(key Key) bool {
	to, moves := map[Key]int{
		{Name: fyne.KeyLeft}: c.at - 1, {Name: fyne.KeyDown}: c.at - 1, {Name: fyne.KeyRight}: c.at + 1, {Name: fyne.KeyUp}: c.at + 1,
		{Name: fyne.KeyHome}: 0, {Name: fyne.KeyEnd}: len(c.values),
	}[key]
	switch {
	case key.presses():
		c.cycle()
	case moves && !c.isBox:
		c.choose(to)
	default:
		return false
	}
	return true
}

func (c *Choice) paint(box Box) []fyne.CanvasObject {
	objects := Plain.centred(c.text(), Box{box.Position, box.SubtractWidthHeight(2*mark(), 0)}, fyne.TextAlignLeading, ink())
	icons := []fyne.Resource{theme.NavigateNextIcon(), theme.NavigateBackIcon()}
	if c.isBox {
		icons = []fyne.Resource{[]fyne.Resource{theme.CheckButtonIcon(), theme.CheckButtonCheckedIcon()}[c.at]}
	}
	for i, icon := range icons {
		objects = append(objects, show(canvas.NewImageFromResource(icon), Box{box.AddXY(box.Width-float32(i+1)*mark(), (box.Height-Plain.Height())/2), fyne.NewSize(mark(), Plain.Height())}))
	}
	return objects
}
