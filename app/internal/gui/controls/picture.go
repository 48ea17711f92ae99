package controls

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"github.com/disintegration/imaging"

	"descry/app/internal/a11y"
)

// Picture shows an image, which can be zoomed into and moved about.
type Picture struct {
	base
	// Percent words the zoom.
	Percent func(int) string
	source  image.Image
	zoom    int
	// centre is in the image's pixels.
	centre image.Point
	// shown has the pixels of part, which are made off the window's thread.
	shown *canvas.Image
	part  image.Rectangle
}

const mostZoom = 8

// Picture makes one.
func (g *Group) Picture(name string, percent func(int) string) *Picture {
	p := &Picture{Percent: percent, zoom: 1}
	p.init(g, p, name)
	return p
}

// SetImage replaces the image, which may be nil.
func (p *Picture) SetImage(source image.Image) {
	if source != p.source {
		if p.source, p.zoom, p.shown, p.part = source, 1, nil, (image.Rectangle{}); source != nil {
			p.centre = source.Bounds().Size().Div(2)
		}
		p.changed()
	}
}

// Node implements Control.
func (p *Picture) Node(func(Box) image.Rectangle) a11y.Node {
	node := a11y.Node{ID: p.id, Role: a11y.Picture, Name: p.name, Focused: p.focused}
	if p.zoom > 1 {
		node.Name += ", " + p.Percent(100*p.zoom)
	}
	node.Value = p.Percent(100 * p.zoom)
	return node
}

// Width implements Control.
func (*Picture) Width() float32 { return 200 }

// HeightFor implements Control.
func (*Picture) HeightFor(float32) float32 { return 5 * Plain.Height() }

// view returns the part of the image that fills a box at this zoom.
func (p *Picture) view(box fyne.Size) image.Rectangle {
	whole := p.source.Bounds()
	scale := float32(p.zoom) * min(box.Width/float32(whole.Dx()), box.Height/float32(whole.Dy()))
	size := image.Pt(min(whole.Dx(), int(box.Width/scale)+1), min(whole.Dy(), int(box.Height/scale)+1))
	corner := image.Pt(max(0, min(whole.Dx()-size.X, p.centre.X-size.X/2)), max(0, min(whole.Dy()-size.Y, p.centre.Y-size.Y/2)))
	return image.Rectangle{corner, corner.Add(size)}
}

func (p *Picture) press(key Key) bool {
	zoom, zooms := map[Key]int{{Name: fyne.KeyEqual}: 2 * p.zoom, {Name: fyne.KeyPlus}: 2 * p.zoom, {Name: fyne.KeyMinus}: p.zoom / 2, {Name: fyne.Key0}: 1}[key]
	way, moves := map[Key]image.Point{{Name: fyne.KeyLeft}: {X: -1}, {Name: fyne.KeyRight}: {X: 1}, {Name: fyne.KeyUp}: {Y: -1}, {Name: fyne.KeyDown}: {Y: 1}}[key]
	if p.source == nil || !zooms && !moves {
		return false
	}
	if part := p.view(p.inner().Size); moves {
		p.centre = part.Min.Add(part.Max).Div(2).Add(image.Pt(way.X*part.Dx()/4, way.Y*part.Dy()/4))
	} else {
		p.zoom = max(1, min(mostZoom, zoom))
		p.group.Altered(p)
	}
	p.changed()
	return true
}

// Tapped zooms in on a point, and at the end shows the whole again.
func (p *Picture) Tapped(event *fyne.PointEvent) {
	if p.group.FocusQuietly(p); p.source == nil {
		return
	}
	box, part := p.inner(), p.view(p.inner().Size)
	scale := min(box.Width/float32(part.Dx()), box.Height/float32(part.Dy()))
	p.centre = part.Min.Add(part.Max).Div(2).Add(image.Pt(int((event.Position.X-p.Size().Width/2)/scale), int((event.Position.Y-p.Size().Height/2)/scale)))
	p.press(Key{Name: map[bool]fyne.KeyName{true: fyne.Key0, false: fyne.KeyPlus}[p.zoom == mostZoom]})
}

func (p *Picture) paint(box Box) []fyne.CanvasObject {
	if p.source == nil || box.Height <= 0 {
		return nil
	}
	if source, part := p.source, p.view(box.Size); part != p.part {
		p.part = part
		go func() {
			const largest = 1400
			pixels := imaging.Fit(imaging.Crop(source, part), largest, largest, imaging.Box)
			fyne.Do(func() {
				if p.source == source && p.part == part {
					p.shown = &canvas.Image{Image: pixels, ScaleMode: canvas.ImageScaleFastest}
					p.Refresh()
				}
			})
		}()
	}
	if p.shown == nil {
		return nil
	}
	return []fyne.CanvasObject{show(p.shown, box)}
}

func show(picture *canvas.Image, box Box) *canvas.Image {
	picture.FillMode = canvas.ImageFillContain
	picture.Move(box.Position)
	picture.Resize(box.Size)
	return picture
}
