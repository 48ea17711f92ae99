// Package picture opens pictures as a sighted person would see them: known by
// their content, upright, and with transparent artwork visible.
//
// It is shared by Descry's own packages, and is not public API.
package picture

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"image/color"
	"io"
	"math"
	"os"
	"time"

	"github.com/disintegration/imaging"
)

// The limits are above what phones and scanners make.
const (
	MaxBytes  = 500_000_000
	MaxPixels = 200_000_000
	MaxSide   = 65_535
)

// keptPixels bounds the memory that a picture holds once it is decoded.
const keptPixels = 16_000_000

// Picture is upright and opaque.
type Picture struct {
	// Image is shrunk if the picture has more than 16 million pixels.
	Image *image.NRGBA
	// Width and Height are those of the whole picture, upright.
	Width, Height int
	// Taken is by the camera's clock, and is zero if the picture does not say.
	Taken time.Time
}

// Open reads a file. A fault in its content is an *Error.
func Open(path string) (*Picture, error) {
	// Asked first, because opening a pipe can wait for ever.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &Error{Cause: NotAFile}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	picture, err := decode(io.NewSectionReader(file, 0, info.Size()))
	return picture, errors.Join(err, file.Close())
}

// Read reads a stream to its end. A fault in its content is an *Error.
func Read(stream io.Reader) (*Picture, error) {
	data, err := io.ReadAll(io.LimitReader(stream, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return decode(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func decode(content *io.SectionReader) (*Picture, error) {
	fromStart := func() *io.SectionReader { return io.NewSectionReader(content, 0, content.Size()) }
	if content.Size() == 0 {
		return nil, &Error{Cause: Empty}
	}
	format, err := identify(fromStart())
	if err != nil {
		return nil, err
	}
	if content.Size() > MaxBytes {
		return nil, &Error{Cause: TooManyBytes, Format: format.name}
	}
	decoded, err := format.decodeWithinLimits(fromStart)
	if err != nil {
		return nil, err
	}

	turn, taken := exifOf(fromStart(), format.metadata)
	size := decoded.Bounds().Size()
	if turn.swapsSides() {
		size.X, size.Y = size.Y, size.X
	}
	return &Picture{Image: Flatten(turn.undo(shrink(decoded))), Width: size.X, Height: size.Y, Taken: taken}, nil
}

func (f format) decodeWithinLimits(fromStart func() *io.SectionReader) (decoded image.Image, err error) {
	defer func() {
		if recover() != nil { // a decoder's fault must not end the other files
			decoded, err = nil, &Error{Cause: Damaged, Format: f.name}
		}
	}()
	// The TIFF decoder seeks, and would read a whole file into memory through a buffer.
	reader := func() io.Reader {
		return struct {
			io.Reader
			io.ReaderAt
		}{bufio.NewReader(fromStart()), fromStart()}
	}
	header, err := f.header(reader())
	switch {
	case err != nil:
		return nil, f.explain(err)
	case max(header.Width, header.Height) > MaxSide || header.Width*header.Height > MaxPixels:
		return nil, &Error{Cause: TooManyPixels, Format: f.name, Width: header.Width, Height: header.Height}
	}
	if decoded, err = f.decode(reader()); err != nil {
		return nil, f.explain(err)
	}
	if decoded.Bounds().Empty() {
		return nil, &Error{Cause: Damaged, Format: f.name}
	}
	return decoded, nil
}

func shrink(decoded image.Image) *image.NRGBA {
	size := decoded.Bounds().Size()
	if factor := math.Sqrt(float64(size.X*size.Y) / keptPixels); factor > 1 {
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
