package gui

import (
	"image"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/theme"
	"github.com/disintegration/imaging"

	"descry/app/internal/display"
	"descry/app/internal/gui/controls"
)

// panel shows a result in large type across the foot of the primary monitor. It is no window of the toolkit's, which would take the focus.
type panel struct {
	mutex sync.Mutex
	// desktop is nil while nothing is showing. turn counts the calls, so that a stale one does nothing.
	desktop *display.Connection
	turn    int
}

func (p *panel) show(text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.turn++
	go p.draw(text, p.turn)
}

func (p *panel) draw(text string, turn int) {
	desktop, err := display.Open()
	if err != nil {
		return // The result is still spoken.
	}
	var pixels *image.NRGBA
	monitor := desktop.Monitors[0]
	fyne.DoAndWait(func() { pixels = banner(text, monitor.Size()) })
	if !p.swap(turn, desktop) || desktop.Overlay(pixels, image.Pt(monitor.Min.X, monitor.Max.Y-pixels.Rect.Dy())) != nil {
		return
	}
	const toNotice, perLetter = 6 * time.Second, 150 * time.Millisecond
	time.AfterFunc(toNotice+time.Duration(len(text))*perLetter, func() { p.swap(turn, nil) })
}

// swap closes the connection that is showing, and keeps the next. If the turn has passed it closes the next, and reports false.
func (p *panel) swap(turn int, next *display.Connection) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if turn == p.turn {
		p.desktop, next = next, p.desktop
	}
	if next != nil {
		next.Close()
	}
	return turn == p.turn
}

func (p *panel) hide() (wasShowing bool) {
	p.mutex.Lock()
	p.turn++
	turn, wasShowing := p.turn, p.desktop != nil
	p.mutex.Unlock()
	p.swap(turn, nil)
	return wasShowing
}

// banner takes up to half of a monitor. Review has the rest of a long result.
func banner(text string, monitor image.Point) *image.NRGBA {
	const margin, unscaledHeight = 16, 1080
	scale := max(1, float32(monitor.Y)/unscaledHeight)
	width, face := float32(monitor.X)/scale, controls.Large
	lines := face.Wrap(strings.ReplaceAll(text, "\n", " "), width-4*margin)
	if most := max(1, int(float32(monitor.Y)/scale/2/face.Height())); len(lines) > most {
		lines = append(lines[:most-1], lines[most-1]+"…")
	}
	size := fyne.NewSize(width, float32(len(lines))*face.Height()+2*margin)
	ground := &canvas.Rectangle{FillColor: theme.Color(theme.ColorNameBackground), StrokeColor: theme.Color(theme.ColorNamePrimary), StrokeWidth: 4}
	ground.Resize(size)
	sheet := software.NewCanvas()
	sheet.SetPadded(false)
	sheet.SetScale(scale)
	sheet.SetContent(container.NewWithoutLayout(append([]fyne.CanvasObject{ground},
		face.Set(lines, controls.Box{Position: fyne.NewSquareOffsetPos(margin), Size: size}, fyne.TextAlignLeading, theme.Color(theme.ColorNameForeground))...)...))
	sheet.Resize(size)
	return imaging.Clone(sheet.Capture())
}
