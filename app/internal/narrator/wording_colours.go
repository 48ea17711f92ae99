package narrator

import (
	"image/color"
	"math"
)

func colourName(c color.NRGBA) string {
	r, g, b := float64(c.R), float64(c.G), float64(c.B)
	brightest, spread := max(r, g, b), max(r, g, b)-min(r, g, b)
	hue := math.Mod(360+math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi, 360)
	switch reddish := hue < 15 || hue >= 335; {
	case brightest < 32:
		return tr("black")
	case spread < 24 && brightest > 228:
		return tr("white")
	case spread < 24:
		return tr("grey")
	case reddish && min(r, g, b) > 120:
		return tr("pink")
	case reddish:
		return tr("red")
	case hue < 45 && brightest < 180:
		return tr("brown")
	case hue < 45:
		return tr("orange")
	case hue < 70:
		return tr("yellow")
	case hue < 165:
		return tr("green")
	case hue < 190:
		return tr("turquoise")
	case hue < 260:
		return tr("blue")
	case hue < 310:
		return tr("purple")
	}
	return tr("pink")
}
