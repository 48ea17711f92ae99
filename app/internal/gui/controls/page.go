package controls

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Row is controls side by side, which wrap when there is no room.
type Row struct {
	Controls []Control
	// Grow is its share of any spare height.
	Grow float32
}

// Page lays out rows in the order that Tab visits them. If they do not fit it scrolls, and follows the focus.
type Page struct {
	widget.BaseWidget
	rows    []Row
	content *fyne.Container
	scroll  *container.Scroll
}

// NewPage makes one.
func NewPage(rows ...Row) *Page {
	p := &Page{rows: rows}
	p.content = container.New(flow{p})
	for _, row := range rows {
		for _, control := range row.Controls {
			p.content.Objects = append(p.content.Objects, control)
		}
	}
	p.scroll = container.NewVScroll(p.content)
	p.ExtendBaseWidget(p)
	return p
}

// CreateRenderer implements fyne.Widget.
func (p *Page) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.scroll) }

// MinSize implements fyne.Widget.
func (*Page) MinSize() fyne.Size { return fyne.NewSize(480, 320) }

// Resize implements fyne.Widget.
func (p *Page) Resize(size fyne.Size) {
	p.BaseWidget.Resize(size)
	p.Arrange()
}

// Arrange is for when a control has been shown or hidden, or needs another size.
func (p *Page) Arrange() {
	p.content.Resize(p.content.MinSize().Max(p.Size()))
	p.scroll.Refresh()
}

func (p *Page) reveal(control Control) {
	top, bottom := control.Position().Y-gap(), control.Position().Y+control.Size().Height+gap()
	p.scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(top, max(p.scroll.Offset.Y, bottom-p.Size().Height)))))
}

func gap() float32 { return theme.Size(theme.SizeNamePadding) }

// band is as much of a row as fits across.
type band struct {
	Row
	widths []float32
	height float32
}

func (p *Page) bands() (bands []band, height float32) {
	room := max(p.Size().Width, p.MinSize().Width) - theme.Size(theme.SizeNameScrollBarSmall) - gap()
	for _, row := range p.rows {
		for waiting := slices.DeleteFunc(slices.Clone(row.Controls), func(c Control) bool { return !c.Visible() }); len(waiting) > 0; {
			next, used := band{Row: Row{Grow: row.Grow}}, float32(0)
			for len(waiting) > 0 && (used == 0 || used+waiting[0].Width()+gap() <= room) {
				next.Controls, used, waiting = append(next.Controls, waiting[0]), used+waiting[0].Width()+gap(), waiting[1:]
			}
			for _, control := range next.Controls {
				width := control.Width() + (room-used)/float32(len(next.Controls))
				next.widths, next.height = append(next.widths, width), max(next.height, control.HeightFor(width))
			}
			bands, height = append(bands, next), height+next.height+gap()
		}
	}
	return bands, height + gap()
}

type flow struct{ page *Page }

func (f flow) MinSize([]fyne.CanvasObject) fyne.Size {
	_, height := f.page.bands()
	return fyne.NewSize(0, height)
}

func (f flow) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	bands, height := f.page.bands()
	var shares float32
	for _, one := range bands {
		shares += one.Grow
	}
	y := gap()
	for _, one := range bands {
		if one.Grow > 0 {
			one.height += max(0, size.Height-height) * one.Grow / shares
		}
		x := gap()
		for i, control := range one.Controls {
			control.Move(fyne.NewPos(x, y))
			control.Resize(fyne.NewSize(one.widths[i], one.height))
			x += one.widths[i] + gap()
		}
		y += one.height + gap()
	}
}
