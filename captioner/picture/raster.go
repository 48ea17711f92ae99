package picture

import (
	"bufio"
	"image"
	"image/color"
	"io"
	"math"

	"github.com/disintegration/imaging"
)

// How many pixels a picture keeps once it is decoded. A long one keeps more, or a screenshot's type would be lost.
const (
	keptPixels     = 16_000_000
	keptLongPixels = 40_000_000
)

func (f format) openRaster(c content) (*Picture, error) {
	// The TIFF decoder seeks, and would read a whole file into memory through a buffer.
	reader := func() io.Reader {
		return struct {
			io.Reader
			io.ReaderAt
		}{bufio.NewReader(c.reader()), c.reader()}
	}
	header, err := f.measure(c, reader())
	if err != nil {
		return nil, err
	}
	if max(header.Width, header.Height) > MaxSide || header.Width*header.Height > MaxPixels {
		return nil, &Error{Cause: TooManyPixels, Width: header.Width, Height: header.Height}
	} else if min(header.Width, header.Height) < f.leastSide {
		return nil, &Error{Cause: RareVariant}
	}
	decoded, err := f.decode(reader())
	if err != nil {
		return nil, err
	} else if decoded.Bounds().Empty() {
		return nil, &Error{Cause: Damaged}
	}
	turn, taken := exifOf(c.reader(), f.metadata)
	if f.orientation != nil {
		turn = f.orientation(c)
	}
	size := decoded.Bounds().Size()
	if turn.swapsSides() {
		size.X, size.Y = size.Y, size.X
	}
	return &Picture{Image: Flatten(turn.undo(shrinkInSRGB(decoded, c))), Width: size.X, Height: size.Y, Taken: taken, Moves: f.moves(c)}, nil
}

func (f format) measure(c content, reader io.Reader) (image.Config, error) {
	if f.header != nil {
		return f.header(reader)
	}
	found, err := f.config(c)
	if err == nil && found.Width*found.Height == 0 {
		err = &Error{Cause: Damaged}
	}
	return image.Config{Width: found.Width, Height: found.Height}, err
}

func shrink(decoded image.Image) *image.NRGBA {
	size, kept := decoded.Bounds().Size(), keptPixels
	if max(size.X, size.Y) > 3*min(size.X, size.Y) {
		kept = keptLongPixels
	}
	if factor := math.Sqrt(float64(size.X*size.Y) / float64(kept)); factor > 1 {
		// A whole factor averages equal numbers of pixels, and keeps the pass between the two axes small.
		factor = math.Ceil(factor)
		return imaging.Resize(withFullPalette(decoded), int(float64(size.X)/factor), int(float64(size.Y)/factor), imaging.Box)
	}
	return imaging.Clone(withFullPalette(decoded))
}

// withFullPalette keeps imaging from a panic, beyond recover, on an index past the palette's end.
func withFullPalette(source image.Image) image.Image {
	paletted, ok := source.(*image.Paletted)
	if !ok {
		return source
	}
	padded := *paletted
	padded.Palette = make(color.Palette, 256)
	for i := copy(padded.Palette, paletted.Palette); i < len(padded.Palette); i++ {
		padded.Palette[i] = color.Black
	}
	return &padded
}
