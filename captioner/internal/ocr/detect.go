package ocr

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/disintegration/imaging"
)

// PP-OCR's own settings for its detector.
const (
	inkThreshold  = 0.2
	blobThreshold = 0.45
	// growth undoes the shrinking that the detector was trained to do, which keeps lines apart.
	growth = 1.4
	stride = 32
)

// A large page is done in tiles, which bounds memory.
const (
	tileSide    = 1024
	tileOverlap = 64
	// maxStrips is several times what a dense page has.
	maxStrips = 3000
)

// scaleFor brings type to a size that the detector knows.
func scaleFor(size image.Point, effort Effort) float64 {
	short, long := float64(min(size.X, size.Y)), float64(max(size.X, size.Y))
	if effort == Glance {
		return min(2, glanceSide/long)
	}
	const mostPixels = 40e6
	return min(max(1, min(736/short, 1600/long, 3)), 1600/short, math.Sqrt(mostPixels/short/long))
}

// detect returns a strip for each line, and the way that most of them run.
func (p *Paddle) detect(ctx context.Context, page *image.NRGBA, effort Effort) ([]strip, complex128, error) {
	scale := scaleFor(page.Rect.Size(), effort)
	scaled := imaging.Resize(page, max(1, int(scale*float64(page.Rect.Dx()))), max(1, int(scale*float64(page.Rect.Dy()))), imaging.Linear)
	// A margin lets it see writing that fills the picture.
	const margin = stride / 2
	padded := func(side int) int { return (side + 2*margin + stride - 1) / stride * stride }
	canvas := imaging.Paste(imaging.New(padded(scaled.Rect.Dx()), padded(scaled.Rect.Dy()), scaled.At(0, 0)), scaled, image.Pt(margin, margin))
	ink, err := p.ink(ctx, canvas)
	if err != nil {
		return nil, 0, err
	}
	blobs := blobsIn(ink, canvas.Rect.Dx())
	if len(blobs) > maxStrips {
		return nil, 0, fmt.Errorf("it has more than %d lines of text; read a part at a time", maxStrips)
	}
	along, strips := direction(blobs), make([]strip, len(blobs))
	for i, b := range blobs {
		s := b.stripOn(along)
		grown := growth * s.length * s.height / (s.length + s.height)
		strips[i] = strip{(s.centre + complex(0.5-margin, 0.5-margin)) / complex(scale, 0), s.along, (s.length + 1.2*grown) / scale, (s.height + grown) / scale}
	}
	return strips, along, nil
}

// ink returns each pixel's chance of being within a line of writing.
func (p *Paddle) ink(ctx context.Context, canvas *image.NRGBA) ([]float32, error) {
	width := canvas.Rect.Dx()
	ink := make([]float32, width*canvas.Rect.Dy())
	for _, rows := range spans(canvas.Rect.Dy()) {
		for _, columns := range spans(width) {
			tile := image.Rect(columns.from, rows.from, columns.to, rows.to)
			chances, err := p.detector.run(ctx, imaging.Crop(canvas, tile), tile.Dx())
			if err != nil {
				return nil, err
			}
			if len(chances.Floats()) != tile.Dx()*tile.Dy() {
				return nil, fmt.Errorf("the text detector gave the shape %v for %v", chances.Shape, tile.Size())
			}
			for y := rows.trusted; y < rows.to; y++ {
				copy(ink[y*width+columns.trusted:], chances.Floats()[(y-rows.from)*tile.Dx():][columns.trusted-columns.from:tile.Dx()])
			}
		}
	}
	return ink, nil
}

// span is a tile's extent on one axis. Before trusted, the last tile saw more of the surroundings.
type span struct{ from, trusted, to int }

func spans(length int) []span {
	tiles := max(1, (length-tileOverlap+tileSide-1)/tileSide)
	step := ((length-tileOverlap)/tiles + stride - 1) / stride * stride
	all := make([]span, tiles)
	for i := range all {
		all[i] = span{i * step, i*step + min(i, 1)*tileOverlap/2, min(length, (i+1)*step+tileOverlap)}
	}
	all[tiles-1].to = length
	return all
}

// blobsIn finds the connected ink, and wipes it. The margin keeps a blob from wrapping around a side.
func blobsIn(ink []float32, width int) (blobs []blob) {
	for start := range ink {
		if ink[start] <= inkThreshold {
			continue
		}
		var found blob
		var sum float32
		for pending := []int{start}; len(pending) > 0; {
			at := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; at >= 0 && at < len(ink) && ink[at] > inkThreshold {
				found, sum, ink[at] = append(found, complex(float64(at%width), float64(at/width))), sum+ink[at], 0
				pending = append(pending, at-1, at+1, at-width, at+width)
			}
		}
		const fewest = 12
		if len(found) >= fewest && sum >= blobThreshold*float32(len(found)) {
			blobs = append(blobs, found)
		}
	}
	return blobs
}
