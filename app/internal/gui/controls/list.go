package controls

import (
	"image"

	"fyne.io/fyne/v2"

	"descry/app/internal/a11y"
)

// List is rows to arrow through. It asks only for those that it shows, so it may have any number.
type List struct {
	base
	// Selected is called when another row is, and Activated on Enter, Space or a second click.
	Selected, Activated func()
	// Summary follows the name.
	Summary string

	count, at, top int
	row            func(index int) string
	// ids has one for each row that is showing, by its text and place, so that a screen reader meets a changed row as a new one.
	ids map[shownRow]uint64
}

type shownRow struct {
	index int
	text  string
}

// List makes an empty one.
func (g *Group) List(name string) *List {
	l := &List{Selected: func() {}}
	l.init(g, l, name)
	return l
}

// Set replaces the rows, and says which is selected.
func (l *List) Set(count, at int, row func(index int) string) {
	l.count, l.at, l.row = count, max(0, min(count-1, at)), row
	l.changed()
}

// At returns the row that is selected, if there are any.
func (l *List) At() (index int, some bool) { return l.at, l.count > 0 }

// laid is a row that is showing.
type laid struct {
	shownRow
	lines []string
	box   Box
}

// lay returns as many whole rows as fit, the selected one among them.
func (l *List) lay() (rows []laid) {
	const mostRows = 60
	box := l.inner()
	for l.top = max(min(l.top, l.at), l.at-mostRows); l.count > 0; l.top++ {
		rows = nil
		for index, y := l.top, box.Y; index < l.count; index++ {
			next := laid{shownRow: shownRow{index, l.row(index)}}
			next.lines = Plain.Wrap(next.text, box.Width-4*ring())
			next.lines = next.lines[:min(len(next.lines), max(1, int(box.Height/Plain.Height())))]
			next.box = Box{fyne.NewPos(box.X, y), fyne.NewSize(box.Width-2*ring(), float32(len(next.lines))*Plain.Height())}
			if y += next.box.Height + ring(); y-ring() > box.Y+box.Height+1 && rows != nil {
				break
			}
			rows = append(rows, next)
		}
		if l.top+len(rows) > l.at {
			break
		}
	}
	return rows
}

// Node implements Control.
func (l *List) Node(place func(Box) image.Rectangle) a11y.Node {
	node, ids := a11y.Node{ID: l.id, Role: a11y.List, Name: l.name, Focused: l.focused && l.count == 0}, map[shownRow]uint64{}
	if l.Summary != "" {
		node.Name += ", " + l.Summary
	}
	for _, row := range l.lay() {
		if ids[row.shownRow] = l.ids[row.shownRow]; ids[row.shownRow] == 0 {
			ids[row.shownRow] = a11y.NewIDs(1)
		}
		node.Children = append(node.Children, a11y.Node{
			ID: ids[row.shownRow], Role: a11y.Item, Name: row.text, Bounds: place(row.box), Index: row.index, Count: l.count,
			Focusable: true, Focused: l.focused && row.index == l.at, Checked: row.index == l.at,
		})
	}
	l.ids = ids
	return node
}

// Width implements Control.
func (*List) Width() float32 { return 16 * Plain.Height() }

// HeightFor implements Control.
func (*List) HeightFor(float32) float32 { return 5*Plain.Height() + 2*inset() }

// Tapped implements fyne.Tappable.
func (l *List) Tapped(event *fyne.PointEvent) {
	for _, row := range l.lay() {
		if y := event.Position.Y - row.box.Y; y < 0 || y > row.box.Height {
			continue
		}
		again := l.focused && row.index == l.at
		if l.group.FocusQuietly(l); again {
			l.Activated()
		} else {
			l.choose(row.index)
		}
	}
}

// Scrolled implements fyne.Scrollable.
func (l *List) Scrolled(event *fyne.ScrollEvent) {
	l.Set(l.count, l.at+notches(event), l.row)
	l.Selected()
}

func (l *List) choose(at int) {
	l.Set(l.count, at, l.row)
	l.Selected()
	l.group.Altered(l)
}

func (l *List) press(key Key) bool {
	to, moves := stepOf(key, l.at, len(l.lay()), l.count)
	switch {
	case l.count > 0 && moves:
		l.choose(to)
	case l.count > 0 && key.presses():
		l.Activated()
	default:
		return false
	}
	return true
}

func (l *List) paint(box Box) (objects []fyne.CanvasObject) {
	rows := l.lay()
	if len(rows) == 0 {
		return Plain.centred(l.Summary, box, fyne.TextAlignCenter, ink())
	}
	for _, row := range rows {
		colour := ink()
		if row.index == l.at {
			var band fyne.CanvasObject
			band, colour = marked(row.box)
			objects = append(objects, band)
		}
		objects = append(objects, Plain.Set(row.lines, Box{row.box.AddXY(ring(), 0), row.box.Size}, fyne.TextAlignLeading, colour)...)
	}
	return append(objects, thumb(box, l.top, len(rows), l.count)...)
}
