package resident

import (
	"image"

	"descry/app/internal/narrator"
)

// Windowless stands in for the window on a Wayland desktop with no Xwayland. Keys, messages and speech still work.
type Windowless struct {
	// Refuse is called in place of Review, and Exit for Quit.
	Refuse, Exit func()
}

// Review implements Window.
func (w *Windowless) Review(func()) { w.Refuse() }

// Quit implements Window.
func (w *Windowless) Quit() { w.Exit() }

// Show implements narrator.View.
func (*Windowless) Show(image.Image, string) {}

// Status implements narrator.View.
func (*Windowless) Status(string) {}

// Offer implements narrator.View.
func (*Windowless) Offer(narrator.Download) {}

// Listed implements narrator.View.
func (*Windowless) Listed() {}

// Adopt implements narrator.View.
func (*Windowless) Adopt() {}

// Flash implements narrator.View.
func (*Windowless) Flash(string) {}

// Unflash implements narrator.View.
func (*Windowless) Unflash() bool { return false }
