package controls

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
	"github.com/disintegration/imaging"
)

// Picture shows an image, whole.
type Picture struct {
	widget.BaseWidget
	name   string
	wanted image.Image
	shown  *canvas.Image
}

// Picture makes one.
func (g *Group) Picture(name string) *Picture {
	p := &Picture{name: name, shown: &canvas.Image{FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScaleFastest}}
	p.shown.SetMinSize(fyne.NewSquareSize(120))
	p.ExtendBaseWidget(p)
	g.all = append(g.all, p)
	return p
}

// SetImage replaces the image, which may be nil. A large one is shrunk first, off the window's thread.
func (p *Picture) SetImage(source image.Image) {
	const largest = 1400
	if source == p.wanted {
		return
	}
	p.wanted = source
	if p.shown.Hide(); source == nil {
		return
	}
	go func() {
		shrunk := imaging.Fit(source, largest, largest, imaging.Box)
		fyne.Do(func() {
			if p.wanted == source {
				p.shown.Image = shrunk
				p.shown.Show()
				p.Refresh()
			}
		})
	}()
}

// Describe implements Control.
func (p *Picture) Describe() About { return About{Name: p.name, Role: RolePicture} }

// CreateRenderer implements fyne.Widget.
func (p *Picture) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.shown) }
