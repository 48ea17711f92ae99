//go:build unix

package screenreader

import (
	"image"
	"math"
)

// frame is a program's window, and how its coordinates compare with ours. On a dense monitor some toolkits give their own units, and not pixels.
type frame struct {
	node
	own   image.Rectangle
	scale float64
	// corner is where the corner of own is, for us.
	corner image.Point
}

// window returns the process's window that best fits an area.
func (t tree) window(process uint32, area image.Rectangle) (best frame, found bool) {
	leastMisfit := 0.1
	for _, window := range t.windows(process) {
		own := t.bounds(window)
		if own.Empty() || !t.is(window, stateShowing) {
			continue
		}
		scale := max(1, math.Round(20*float64(area.Dx())/float64(own.Dx()))/20)
		// Some toolkits count the window manager's frame, which is as thick below as at the sides.
		extra := scaled(own.Size(), scale).Sub(area.Size())
		misfit := math.Abs(float64(extra.X))/float64(area.Dx()) + math.Abs(float64(extra.Y))/float64(area.Dy())/4
		if !t.is(window, stateActive) {
			misfit += 0.05
		}
		if misfit < leastMisfit {
			best, found, leastMisfit = frame{window, own, scale, area.Min.Sub(image.Pt(extra.X/2, extra.Y-extra.X/2))}, true, misfit
		}
	}
	return best, found
}

// placer returns a function that brings boxes within a page into our coordinates.
func (f frame) placer(page image.Rectangle) func(image.Rectangle) image.Rectangle {
	scale := f.scale
	if !page.In(f.own.Inset(-2)) { // Chromium gives its window in its own units, and its page in pixels.
		scale = 1
	}
	return func(box image.Rectangle) image.Rectangle {
		return image.Rectangle{scaled(box.Min, scale), scaled(box.Max, scale)}.Add(f.corner.Sub(scaled(f.own.Min, f.scale)))
	}
}

func scaled(p image.Point, scale float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*scale)), int(math.Round(float64(p.Y)*scale)))
}
