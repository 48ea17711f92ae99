package ocr

import (
	"context"
	"image"
	"image/draw"
	"slices"
	"strings"
	"unicode"

	"github.com/disintegration/imaging"
)

// Given reads a page that comes with its own text, as a PDF's may. Another reader checks that, and reads whatever it leaves out.
type Given struct {
	Cells []Cell
	Other Reader
	// IsBlank spares the other reader a page with nothing left on it.
	IsBlank func(*image.NRGBA) bool
}

// Read implements Reader.
func (g Given) Read(ctx context.Context, page *image.NRGBA, effort Effort, found func(Row) bool) error {
	cells := slices.DeleteFunc(slices.Clone(g.Cells), func(cell Cell) bool { return garbled(cell.Text) })
	if g.belied(ctx, page, cells) {
		return g.Other.Read(ctx, page, effort, found)
	}
	rest := imaging.Clone(page)
	for _, cell := range cells {
		box := cell.Place.Inset(-2).Intersect(page.Rect)
		draw.Draw(rest, box, image.NewUniform(page.At(box.Min.X, box.Min.Y)), image.Point{}, draw.Src)
	}
	own := len(cells)
	if !g.IsBlank(rest) {
		err := g.Other.Read(ctx, rest, effort, func(row Row) bool {
			for _, cell := range row {
				cell.Box = cell.Place
				cells = append(cells, cell)
			}
			return true
		})
		if err != nil && own == 0 || ctx.Err() != nil {
			return err
		} else if err != nil { // so that the listener hears that something was not read
			cells = append(cells, Cell{Box: image.Rect(0, page.Rect.Max.Y, page.Rect.Max.X, page.Rect.Max.Y+1)})
		}
	}
	reading{cells: cells}.pass(found)
	return nil
}

// garbled text comes from a font that does not say which letters its shapes are.
func garbled(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return r == unicode.ReplacementChar || unicode.IsControl(r) || unicode.Is(unicode.Co, r)
	})
}

// belied reports whether the longest lines plainly show other words than they claim, or none.
func (g Given) belied(ctx context.Context, page *image.NRGBA, cells []Cell) bool {
	const tried, sure = 2, 0.85
	longest := slices.SortedStableFunc(slices.Values(cells), func(a, b Cell) int { return len(b.Text) - len(a.Text) })
	for _, cell := range longest[:min(tried, len(longest))] {
		margin := cell.Place.Dy()
		line := imaging.Crop(page, cell.Place.Inset(-2))
		if line.Rect.Empty() || g.IsBlank(line) {
			return true
		}
		var seen []string
		// A reader that fails has nothing to say against the text.
		_ = g.Other.Read(ctx, imaging.PasteCenter(imaging.New(line.Rect.Dx()+2*margin, line.Rect.Dy()+2*margin, line.At(0, 0)), line), Study, func(row Row) bool {
			for _, read := range row {
				if read.Confidence >= sure {
					seen = append(seen, strings.Fields(strings.ToLower(read.Text))...)
				}
			}
			return true
		})
		if 2*count(seen, func(word string) bool { return strings.Contains(strings.ToLower(cell.Text), word) }) < len(seen) {
			return true
		}
	}
	return false
}
