package captioner

import (
	"image"
	"image/color"
	"slices"
)

// flatRange allows for JPEG's rounding and a covered camera's noise.
const flatRange = 12

// flatColour looks at every pixel, so that a page with one small word on it is not blank.
func flatColour(picture *image.NRGBA) (mean color.NRGBA, flat bool) {
	lowest, highest, sum := [3]uint8{255, 255, 255}, [3]uint8{}, [3]int{}
	for pixel := range slices.Chunk(picture.Pix, 4) {
		for c, value := range pixel[:3] {
			lowest[c], highest[c], sum[c] = min(lowest[c], value), max(highest[c], value), sum[c]+int(value)
			if highest[c]-lowest[c] > flatRange {
				return color.NRGBA{}, false
			}
		}
	}
	count := len(picture.Pix) / 4
	return color.NRGBA{R: uint8(sum[0] / count), G: uint8(sum[1] / count), B: uint8(sum[2] / count), A: 255}, true
}
