// Package appearance judges a picture by its pixels alone: whether it is blank, a poor photo, or a page with photos on it.
package appearance

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/disintegration/imaging"
)

// Surface is how much there is to see.
type Surface int

const (
	// Varied means that there may be something to describe.
	Varied Surface = iota
	// Flat is one colour.
	Flat
	// Smooth has shading or faint grain, and no edges.
	Smooth
	// Noisy is static, with no shapes in it.
	Noisy
)

// flatRange allows for JPEG's rounding and a covered camera's noise.
const flatRange = 12

// SurfaceOf returns a picture's surface and mean colour. A page with one small word on it is Varied.
func SurfaceOf(picture *image.NRGBA) (Surface, color.NRGBA) {
	small := imaging.Fit(picture, 256, 256, imaging.Box)
	mean := imaging.Resize(small, 1, 1, imaging.Box).NRGBAAt(0, 0)
	if isFlat(picture) {
		return Flat, mean
	}
	if small.Rect.Empty() {
		return Varied, mean
	}
	fine := detail(small, 6)
	switch drawn := Evenness(picture) > 0.5; {
	case peak(fine) <= flatRange && (!drawn || !hasEdge(picture)):
		return Smooth, mean
	case !drawn && isNoise(small, fine):
		return Noisy, mean
	}
	return Varied, mean
}

func isFlat(picture *image.NRGBA) bool {
	lowest, highest := [3]uint8{255, 255, 255}, [3]uint8{}
	for pixel := range slices.Chunk(picture.Pix, 4) {
		for c, value := range pixel[:3] {
			if lowest[c], highest[c] = min(lowest[c], value), max(highest[c], value); highest[c]-lowest[c] > flatRange {
				return false
			}
		}
	}
	return true
}

func hasEdge(picture *image.NRGBA) bool {
	for y := range picture.Rect.Dy() {
		for x := 1; x < picture.Rect.Dx(); x++ {
			if difference(picture, image.Pt(x-1, y), image.Pt(x, y)) > flatRange {
				return true
			}
		}
	}
	return false
}

// detail returns what blurring takes from each channel of each pixel.
func detail(picture *image.NRGBA, sigma float64) (lost []float64) {
	blurred := imaging.Blur(picture, sigma)
	for at, value := range picture.Pix {
		if at%4 != 3 {
			lost = append(lost, float64(value)-float64(blurred.Pix[at]))
		}
	}
	return lost
}

// isNoise reports whether a picture's detail has nothing that stands out, and cancels over blocks and along lines, as print does not.
func isNoise(small *image.NRGBA, fine []float64) bool {
	const block, cancelled = 8, 0.22
	width, height := small.Rect.Dx(), small.Rect.Dy()
	if min(width, height) < 4*block || peak(fine) > 6*deviation(fine) {
		return false
	}
	for _, size := range []image.Point{{width / block, height / block}, {1, height}, {width, 1}} {
		if deviation(detail(imaging.Resize(small, size.X, size.Y, imaging.Box), 1.5)) > cancelled*deviation(fine)+1 {
			return false
		}
	}
	return true
}

func peak(values []float64) float64 { return max(slices.Max(values), -slices.Min(values)) }

func deviation(values []float64) float64 {
	var squares float64
	for _, value := range values {
		squares += value * value
	}
	return math.Sqrt(squares / float64(len(values)))
}

// difference is the largest between two pixels' channels.
func difference(picture *image.NRGBA, a, b image.Point) (most int) {
	first, second := picture.Pix[picture.PixOffset(a.X, a.Y):], picture.Pix[picture.PixOffset(b.X, b.Y):]
	for c := range 3 {
		most = max(most, int(first[c])-int(second[c]), int(second[c])-int(first[c]))
	}
	return most
}

// Evenness is the share of a picture that lies in runs of exactly one colour. It is high for what a program drew, and low for a photo.
func Evenness(picture *image.NRGBA) float64 {
	const run = 8
	even, all := 0, 0
	for y := 0; y < picture.Rect.Dy(); y += 1 + picture.Rect.Dy()/400 {
		row := picture.Pix[y*picture.Stride:][:4*picture.Rect.Dx()]
		for part := range slices.Chunk(row, 4*run) {
			if all++; slices.Equal(part[4:], part[:len(part)-4]) {
				even++
			}
		}
	}
	return float64(even) / float64(max(1, all))
}

// EdgesWithin returns the share of a picture's edges that lie in some boxes, and the share of its pixels that are edges.
func EdgesWithin(picture *image.NRGBA, boxes []image.Rectangle) (within, edginess float64) {
	edges := func(box image.Rectangle) (found float64) {
		box = box.Intersect(image.Rect(1, 1, picture.Rect.Dx(), picture.Rect.Dy()))
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				at := image.Pt(x, y)
				if max(difference(picture, at, image.Pt(x-1, y)), difference(picture, at, image.Pt(x, y-1))) > flatRange {
					found++
				}
			}
		}
		return found
	}
	for _, box := range boxes {
		within += edges(box)
	}
	all := edges(picture.Rect)
	return min(1, within/max(1, all)), all / float64(picture.Rect.Dx()*picture.Rect.Dy())
}

// Plainness is the share of a picture that is near its mean colour.
func Plainness(picture *image.NRGBA) float64 {
	mean, near := imaging.Resize(picture, 1, 1, imaging.Box).Pix, 0
	for pixel := range slices.Chunk(picture.Pix, 4) {
		if slices.EqualFunc(pixel, mean, func(a, b uint8) bool { return max(a, b)-min(a, b) <= flatRange }) {
			near++
		}
	}
	return float64(near) / float64(len(picture.Pix)/4)
}
