package controls

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Text is words to read. It takes the focus, so that it can be heard and scrolled by keyboard.
type Text struct {
	widget.BaseWidget
	name   string
	group  *Group
	label  *widget.Label
	scroll *container.Scroll
	ring   *canvas.Rectangle
}

// Text makes one, with room for some lines at a size of the theme's.
func (g *Group) Text(name string, size fyne.ThemeSizeName, lines int) *Text {
	t := &Text{name: name, group: g, label: &widget.Label{Wrapping: fyne.TextWrapWord, SizeName: size}, ring: &canvas.Rectangle{}}
	t.scroll = container.NewVScroll(t.label)
	line := fyne.MeasureText("M", theme.Size(size), fyne.TextStyle{}).Height
	t.scroll.SetMinSize(fyne.NewSize(0, float32(lines)*line+2*theme.InnerPadding()))
	t.ExtendBaseWidget(t)
	g.all = append(g.all, t)
	return t
}

// SetText replaces the words.
func (t *Text) SetText(text string) {
	t.label.SetText(text)
	t.scroll.ScrollToTop()
}

// Describe implements Control.
func (t *Text) Describe() About { return About{Name: t.name, Role: RoleText} }

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(t.ring, t.scroll))
}

// FocusGained implements fyne.Focusable.
func (t *Text) FocusGained() {
	t.outline(3)
	t.group.gained(t, t.label.Text)
}

// FocusLost implements fyne.Focusable.
func (t *Text) FocusLost() { t.outline(0) }

func (t *Text) outline(width float32) {
	t.ring.StrokeWidth, t.ring.StrokeColor = width, theme.Color(theme.ColorNamePrimary)
	t.ring.Refresh()
}

// TypedRune implements fyne.Focusable. The words cannot be edited.
func (*Text) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (t *Text) TypedKey(event *fyne.KeyEvent) {
	pages, scrolls := map[fyne.KeyName]float32{fyne.KeyUp: 0.3, fyne.KeyDown: -0.3, fyne.KeyPageUp: 1, fyne.KeyPageDown: -1}[event.Name]
	if scrolls {
		t.scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, pages*t.Size().Height)})
	} else {
		t.group.typed(event)
	}
}
