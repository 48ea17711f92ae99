package picture

import (
	"image"
	"image/color"
	"slices"

	"github.com/disintegration/imaging"
)

// Flatten returns an opaque picture. Transparent artwork gets a backdrop that it stands out from.
func Flatten(source image.Image) *image.NRGBA {
	if lettered, is := source.(Lettered); is {
		source = lettered.NRGBA
	}
	artwork, ok := source.(*image.NRGBA)
	if !ok || artwork.Rect.Min != (image.Point{}) || len(artwork.Pix) != 4*artwork.Rect.Dx()*artwork.Rect.Dy() {
		artwork = imaging.Clone(withFullPalette(source))
	}
	if artwork.Opaque() {
		return artwork
	}
	return imaging.Overlay(imaging.New(artwork.Rect.Dx(), artwork.Rect.Dy(), backdrop(artwork)), artwork, image.Point{}, 1)
}

// backdrop is white unless that would hide part of the artwork, then black, then grey.
func backdrop(artwork *image.NRGBA) color.Color {
	var all, light, dark int
	for pixel := range slices.Chunk(artwork.Pix, 4) {
		alpha := int(pixel[3])
		all += alpha
		switch grey := (299*int(pixel[0]) + 587*int(pixel[1]) + 114*int(pixel[2])) / 1000; {
		case grey > 215:
			light += alpha
		case grey < 40:
			dark += alpha
		}
	}
	switch negligible := all / 10; {
	case light <= negligible:
		return color.White
	case dark <= negligible:
		return color.Black
	default:
		return color.Gray{Y: 128}
	}
}
