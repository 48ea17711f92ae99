package appearance

import (
	"image"
	"math"
)

// hues has the degrees that each colour's name may cover. They overlap, as people's names for colours do.
var hues = map[string][2]float64{
	"red": {-35, 30}, "orange": {5, 55}, "yellow": {30, 85}, "green": {50, 190}, "blue": {170, 265}, "purple": {235, 340}, "pink": {-80, 30},
}

// ShareOf returns how much of a picture could be called by a colour's name. It is 1 for a name that is no hue, such as white.
func ShareOf(picture *image.NRGBA, colour string) float64 {
	span, known := hues[colour]
	if !known {
		return 1
	}
	const tinted = 8
	step, matching, all := 1+max(picture.Rect.Dx(), picture.Rect.Dy())/256, 0.0, 0.0
	for y := 0; y < picture.Rect.Dy(); y += step {
		for x := 0; x < picture.Rect.Dx(); x += step {
			c := picture.NRGBAAt(x, y)
			r, g, b := float64(c.R), float64(c.G), float64(c.B)
			if all++; max(r, g, b)-min(r, g, b) >= tinted && math.Mod(720+math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi-span[0], 360) <= span[1]-span[0] {
				matching++
			}
		}
	}
	return matching / all
}
