package resident

import "image"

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

// OfferDownload implements narrator.View.
func (*Windowless) OfferDownload(bool) {}
