package ocr

import (
	"context"
	"image"
	"strings"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// Sample reads a small page, so that devices can be compared.
func Sample(ctx context.Context, reader Reader) (string, error) {
	page := imaging.New(320, 160, image.White)
	pen := font.Drawer{Dst: page, Src: image.Black, Face: inconsolata.Regular8x16}
	for i, line := range []string{"Your parcel comes on Friday", "between nine and eleven", "Please keep this card"} {
		pen.Dot = fixed.P(24, 48+36*i)
		pen.DrawString(line)
	}
	var rows []string
	err := reader.Read(ctx, imaging.Resize(page, 640, 0, imaging.Linear), Study, func(row Row) bool {
		rows = append(rows, row.Text())
		return true
	})
	return strings.Join(rows, " "), err
}
