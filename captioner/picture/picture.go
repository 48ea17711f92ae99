// Package picture opens pictures as a sighted person would see them: known by
// their content, upright, in the right colours, and with transparent artwork visible.
//
// It is shared by Descry's own packages, and is not public API.
package picture

import (
	"bytes"
	"errors"
	"image"
	"io"
	"os"
	"time"
)

// The limits are above what phones and scanners make.
const (
	MaxBytes  = 500_000_000
	MaxPixels = 200_000_000
	MaxSide   = 65_535
	MaxPages  = 2000
)

// MostBytes is MaxBytes, but less for an SVG, which is read whole and takes many times its size to draw.
func MostBytes(format string) int64 {
	if format == "SVG" {
		return MaxBytes / 5
	}
	return MaxBytes
}

// Picture is upright and opaque.
type Picture struct {
	// Image is shrunk if the picture is very large.
	Image *image.NRGBA
	// Width and Height are those of the whole picture, upright.
	Width, Height int
	// Taken is by the camera's clock, and is zero if the picture does not say.
	Taken time.Time
	// Moves means that it is the first frame of an animation.
	Moves bool
	// Page counts from 1 to Pages, which is 1 for most files.
	Page, Pages int
	// Lines is the text that the file itself has, if any.
	Lines []Line
}

// Line is some words that a file says are in one place.
type Line struct {
	Text string
	Box  image.Rectangle
}

// Lettered is a picture that comes with its own text, which may be wrong or incomplete.
type Lettered struct {
	*image.NRGBA
	Lines []Line
}

// Content returns the image, as a Lettered if it has text.
func (p *Picture) Content() image.Image {
	if p.Lines != nil {
		return Lettered{p.Image, p.Lines}
	}
	return p.Image
}

// Open reads a file, or the page of one that PagePath names. A fault in its content is an *Error.
func Open(path string) (opened *Picture, err error) {
	file, page := SplitPage(path)
	err = with(file, func(content content) (err error) {
		opened, err = content.open(max(1, page))
		return err
	})
	return opened, err
}

// Read reads a stream to its end, and opens its first page. A fault in its content is an *Error.
func Read(stream io.Reader) (*Picture, error) {
	data, err := io.ReadAll(io.LimitReader(stream, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return content{bytes.NewReader(data), int64(len(data))}.open(1)
}

// content is a file's bytes.
type content struct {
	io.ReaderAt
	size int64
}

func (c content) reader() *io.SectionReader { return io.NewSectionReader(c.ReaderAt, 0, c.size) }

func with(path string, use func(content) error) error {
	// Asked first, because opening a pipe can wait for ever.
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return &Error{Cause: NotAFile}
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(use(content{file, info.Size()}), file.Close())
}

func (c content) open(page int) (opened *Picture, err error) {
	format, err := identify(c)
	if err != nil {
		return nil, err
	}
	defer func() {
		if recover() != nil { // a decoder's fault must not end the other files
			opened, err = nil, &Error{Cause: Damaged, Format: format.name}
		}
	}()
	switch {
	case format.open != nil:
		opened, err = format.open(c, page)
	case page == 1:
		opened, err = format.openRaster(c)
	default:
		err = &Error{Cause: NoSuchPage, Pages: 1}
	}
	if err != nil {
		return nil, format.explain(err)
	}
	opened.Page, opened.Pages = page, max(1, opened.Pages)
	return opened, nil
}
