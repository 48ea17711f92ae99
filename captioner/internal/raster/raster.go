// Package raster turns a picture into the numbers that a network takes.
package raster

import (
	"image"

	"github.com/disintegration/imaging"
)

// Scaling is how a model wants red, green and blue, each from 0 to 1, normalised.
type Scaling struct {
	Mean      [3]float32 `json:"mean"`
	Deviation [3]float32 `json:"deviation"`
}

// Square squashes an opaque picture to a square, and returns it as [3, side, side].
func Square(source image.Image, side int, scaling Scaling) []float32 {
	// Lanczos over a whole phone photo is slow, and no sharper than after a box filter to three times the size.
	if size := source.Bounds().Size(); min(size.X, size.Y) > 4*side {
		source = imaging.Resize(source, 3*side, 3*side, imaging.Box)
	}
	square, area := imaging.Resize(source, side, side, imaging.Lanczos), side*side
	values := make([]float32, 3*area)
	for i := range area {
		for channel := range 3 {
			values[channel*area+i] = (float32(square.Pix[4*i+channel])/255 - scaling.Mean[channel]) / scaling.Deviation[channel]
		}
	}
	return values
}
