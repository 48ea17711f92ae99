package modelstest

import (
	"image"
	"image/color"
	"image/draw"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Reader is the name under which `make test` imports PP-OCR.
const Reader = "pp-ocr"

// Page is a picture to write on.
type Page struct {
	*image.NRGBA
	t testing.TB
}

// NewPage returns white paper.
func NewPage(t testing.TB, width, height int) Page {
	t.Helper()
	return Page{imaging.New(width, height, color.White), t}
}

// Write sets lines of black type, of a size in pixels, with their top left at a point.
func (p Page) Write(x, y, size int, text string) Page {
	p.t.Helper()
	parsed, err := opentype.Parse(goregular.TTF)
	Must(p.t, err)
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(size), DPI: 72})
	Must(p.t, err)
	for i, line := range strings.Split(text, "\n") {
		pen := font.Drawer{Dst: p.NRGBA, Src: image.Black, Face: face, Dot: fixed.P(x, y+size+i*size*3/2)}
		pen.DrawString(line)
	}
	return p
}

// Fill paints a box.
func (p Page) Fill(box image.Rectangle, colour color.Color) Page {
	draw.Draw(p.NRGBA, box, image.NewUniform(colour), image.Point{}, draw.Src)
	return p
}

// Paste fills a box with one of the sample photos.
func (p Page) Paste(box image.Rectangle, sample string) Page {
	p.t.Helper()
	draw.Draw(p.NRGBA, box, imaging.Fill(Sample(p.t, sample), box.Dx(), box.Dy(), imaging.Center, imaging.Lanczos), image.Point{}, draw.Src)
	return p
}

// Save writes a PNG file, and returns its path.
func (p Page) Save(name string) string {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	Must(p.t, imaging.Save(p.NRGBA, path))
	return path
}

// Sample opens cat.jpg, coffee.jpg or rocket.jpg.
func Sample(t testing.TB, name string) *image.NRGBA {
	t.Helper()
	photo, err := imaging.Open(Root("assets", "samples", name))
	Must(t, err)
	return imaging.Clone(photo)
}

// Bill returns a short letter with labelled values.
func Bill(t testing.TB) Page {
	t.Helper()
	return NewPage(t, 800, 700).Write(60, 40, 40, "Northern Water").
		Write(60, 120, 20, "Dear customer,\nThank you for your meter reading. This bill covers the water\nthat you used in the autumn, and the charge for drains.\n"+
			"If you find it hard to pay, please let us know.").
		Write(60, 300, 20, "Account number\nBill date\nTax\nAmount due\nPhone").
		Write(420, 300, 20, "44718206\n12 March 2026\n$7.02\n$84.17\n555 010 4477").
		Write(60, 520, 20, "Reference:\nKX-2291")
}
