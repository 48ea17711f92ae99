package ocr

import (
	"image"
	"math"
	"math/cmplx"

	"github.com/disintegration/imaging"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// strip is a rectangle around a line of writing, at any angle. Points and directions are complex numbers.
type strip struct {
	centre, along  complex128
	length, height float64
}

// turned swaps the direction for the one a quarter turn on.
func (s strip) turned() strip { return strip{s.centre, s.along * 1i, s.height, s.length} }

func (s strip) reversed() strip { return s.turned().turned() }

// oblong strips show which way their writing runs. One or two letters do not.
func (s strip) oblong() bool { return max(s.length, s.height) > 1.8*min(s.length, s.height) }

// box encloses the strip, on a page whose lines run in the given direction.
func (s strip) box(page complex128) image.Rectangle {
	centre, along := s.centre/page, s.along/page
	x, y := math.Abs(real(along)), math.Abs(imag(along))
	if y < 0.1 { // so slight a slope should not make a long line tall
		x, y = 1, 0
	}
	half := complex(x*s.length+y*s.height, y*s.length+x*s.height) / 2
	return image.Rect(int(real(centre-half)), int(imag(centre-half)), int(real(centre+half)), int(imag(centre+half)))
}

// cut returns the strip's pixels, level and of the given height.
func (s strip) cut(page *image.NRGBA, height, longest int) *image.NRGBA {
	// It is cut at its own size first, since sampling alone would skip the strokes of large type.
	size := image.Pt(max(1, int(s.length+0.5)), max(1, int(s.height+0.5)))
	corner := s.centre - s.along*complex(s.length, s.height)/2
	inside := image.Pt(min(max(int(real(corner)), 0), page.Rect.Dx()-1), min(max(int(imag(corner)), 0), page.Rect.Dy()-1))
	level := imaging.New(size.X, size.Y, page.At(inside.X, inside.Y))
	if s.along == 1 {
		draw.Draw(level, level.Rect, page, image.Pt(int(math.Round(real(corner))), int(math.Round(imag(corner)))), draw.Src)
	} else {
		turn, shift := 1/s.along, -corner/s.along
		draw.BiLinear.Transform(level, f64.Aff3{real(turn), -imag(turn), real(shift), imag(turn), real(turn), imag(shift)}, page, page.Rect, draw.Src, nil)
	}
	return imaging.Resize(level, min(longest, max(1, height*size.X/size.Y)), height, imaging.Linear)
}

// joined makes one strip of neighbours that overlap. The detector may split large type, and each part would get the other's last letter.
// At a glance it may miss letters between the parts too, so those with a gap are joined as well.
func joined(line []strip, effort Effort) (strips []strip) {
	gap := map[Effort]float64{Glance: 1.5}[effort]
	for _, s := range line {
		if n := len(strips) - 1; n >= 0 {
			last := strips[n]
			offset, taller := (s.centre-last.centre)/last.along, max(s.height, last.height)
			if cmplx.Abs(s.along-last.along) < 0.1 && real(offset) > 0 && real(offset) < (s.length+last.length)/2+gap*taller &&
				math.Abs(imag(offset)) < taller/4 && min(s.height, last.height) > 0.6*taller {
				strips[n] = blob(append(last.corners(), s.corners()...)).fit(last.along)
				continue
			}
		}
		strips = append(strips, s)
	}
	return strips
}

func (s strip) corners() []complex128 {
	along, across := s.along*complex(s.length/2, 0), s.along*complex(0, s.height/2)
	return []complex128{s.centre - along - across, s.centre - along + across, s.centre + along - across, s.centre + along + across}
}

// blob is the connected pixels that the detector took for one line.
type blob []complex128

// axis returns the direction in which the blob is longest.
func (b blob) axis() complex128 {
	var mean, spread complex128
	for _, point := range b {
		mean += point
	}
	mean /= complex(float64(len(b)), 0)
	for _, point := range b {
		spread += (point - mean) * (point - mean)
	}
	return cmplx.Rect(1, cmplx.Phase(spread)/2)
}

// fit returns the smallest strip around the blob that runs in a direction.
func (b blob) fit(along complex128) strip {
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, point := range b {
		point *= cmplx.Conj(along)
		left, top, right, bottom = min(left, real(point)), min(top, imag(point)), max(right, real(point)), max(bottom, imag(point))
	}
	return strip{complex(left+right, top+bottom) / 2 * along, along, right - left + 1, bottom - top + 1}
}

// direction returns the way that most of the writing runs, or the opposite way.
func direction(blobs []blob) complex128 {
	var quarters, halves complex128 // angles times four ignore quarter turns, and times two ignore half turns
	for _, b := range blobs {
		if s := b.fit(b.axis()); s.oblong() {
			quarters += cmplx.Rect(s.length, 4*cmplx.Phase(s.along))
			halves += cmplx.Rect(s.length, 2*cmplx.Phase(s.along))
		}
	}
	const straight = 0.004 // radians
	along := complex(1, 0)
	if slope := cmplx.Phase(quarters) / 4; math.Abs(slope) > straight {
		along = cmplx.Rect(1, slope)
	}
	if real(halves/(along*along)) < 0 {
		along *= 1i
	}
	return along
}

// stripOn returns the blob's strip, as nearly in the page's direction as its shape allows.
func (b blob) stripOn(page complex128) strip {
	own, level := b.fit(b.axis()), b.fit(page)
	if !own.oblong() || level.length*level.height < 1.15*own.length*own.height {
		if level.oblong() && level.height > 1.5*level.length {
			return level.turned()
		}
		return level
	}
	if real(own.along/page) < 0 {
		return own.reversed()
	}
	return own
}
