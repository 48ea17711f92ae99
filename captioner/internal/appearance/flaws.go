package appearance

import (
	"image"

	"github.com/disintegration/imaging"
)

// Flaw is why a photo is hard to make out.
type Flaw int

// The flaws.
const (
	None Flaw = iota
	Dark
	WashedOut
	Blurred
)

// FlawOf returns a photo's worst flaw. It goes by the best-lit and sharpest parts, so that a night scene or a soft background is none.
func FlawOf(photo *image.NRGBA) Flaw {
	grey := imaging.Grayscale(imaging.Fit(photo, 512, 512, imaging.Box))
	var levels histogram
	for at := 0; at < len(grey.Pix); at += 4 {
		levels[grey.Pix[at]]++
	}
	switch {
	case levels.quantile(0.995) < 56:
		return Dark
	case levels.quantile(0.005) > 175 || levels.quantile(0.5) > 250 && levels.quantile(0.05) > 130 && Evenness(photo) < 0.85:
		return WashedOut
	case isBlurred(grey):
		return Blurred
	}
	return None
}

// isBlurred finds a photo that is soft both ways, or smeared one way. One with no edges at all is judged again at half the size.
func isBlurred(grey *image.NRGBA) bool {
	const soft, smeared, smallest = 0.33, 0.28, 128
	across, down := sharpness(grey, image.Pt(1, 0)), sharpness(grey, image.Pt(0, 1))
	if size := grey.Rect.Size(); min(across, down) == 1 && min(size.X, size.Y) > smallest {
		return isBlurred(imaging.Resize(grey, size.X/2, size.Y/2, imaging.Box))
	}
	return max(across, down) < soft || min(across, down) < smeared
}

// sharpness compares the strongest changes over one pixel with those over four. It is 1 for a clean edge, and a quarter for a ramp.
func sharpness(grey *image.NRGBA, step image.Point) float64 {
	const reach, strongest, faint = 4, 0.998, 16
	var near, far histogram
	for y := range grey.Rect.Dy() - reach*step.Y {
		for x := range grey.Rect.Dx() - reach*step.X {
			at := image.Pt(x, y)
			near[difference(grey, at, at.Add(step))]++
			far[difference(grey, at, at.Add(step.Mul(reach)))]++
		}
	}
	if far.quantile(strongest) < faint { // there are no edges this way to judge by
		return 1
	}
	return float64(near.quantile(strongest)) / float64(far.quantile(strongest))
}

type histogram [256]int

func (h *histogram) quantile(share float64) int {
	total := 0
	for _, count := range h {
		total += count
	}
	below := 0
	for level, count := range h {
		if below += count; float64(below) >= share*float64(total) {
			return level
		}
	}
	return len(h) - 1
}
