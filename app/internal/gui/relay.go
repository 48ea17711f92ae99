package gui

import (
	"image"

	"fyne.io/fyne/v2"

	"descry/app/internal/narrator"
)

// relay is a narrator.View that moves each call to the window's thread.
type relay struct{ *Window }

func (r relay) Show(picture image.Image, text string) {
	fyne.Do(func() {
		r.describing.picture.SetImage(picture)
		r.describing.result.SetText(text)
	})
}

func (r relay) Status(text string) { fyne.Do(func() { r.status.SetText(text) }) }

func (r relay) Offer(download narrator.Download) {
	r.describing.download.Store(download)
	fyne.Do(r.arrange)
}

func (r relay) Listed() {
	fyne.Do(func() {
		if r.current == r.views[folderView] || r.current == r.views[historyView] {
			r.current.refresh()
			r.arrange()
		}
	})
}

// Adopt takes the newest settings, since more keys may have been pressed by the time that it runs.
func (r relay) Adopt() { fyne.Do(func() { r.adopt(r.narrator.Settings()) }) }

func (r relay) Flash(text string) { r.panel.show(text) }

func (r relay) Unflash() bool { return r.panel.hide() }
