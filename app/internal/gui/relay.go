package gui

import (
	"image"

	"descry/app/internal/narrator"
)

// relay is a narrator.View that moves each call to the window's thread.
type relay struct{ *Window }

func (r relay) Show(picture image.Image, text string) {
	r.backlog.add(func() {
		r.describing.picture.SetImage(picture)
		r.describing.result.SetText(text)
	})
}

func (r relay) Status(text string) { r.backlog.add(func() { r.status.SetText(text) }) }

func (r relay) Offer(download narrator.Download) {
	r.describing.download.Store(download)
	r.backlog.add(r.arrange)
}

func (r relay) Listed() {
	r.backlog.add(func() {
		if r.current.live {
			r.current.refresh()
			r.arrange()
		}
	})
}

// Adopt takes the newest settings, since more keys may have been pressed by the time that it runs.
func (r relay) Adopt() { r.backlog.add(func() { r.adopt(r.narrator.Settings()) }) }

func (r relay) Flash(text string) { r.panel.show(text) }

func (r relay) Unflash() bool { return r.panel.hide() }
