// Package page makes sense of text that has been read: its title and opening, a chart's labels, and the line that answers a question.
// All that it returns is quoted from the rows.
package page

import (
	"slices"
	"strings"
	"unicode"

	"descry/captioner/internal/ocr"
)

// Page is rows in reading order.
type Page []ocr.Row

func (p Page) cells() []ocr.Cell { return slices.Concat(p...) }

// Words counts the words.
func (p Page) Words() (count int) {
	for _, row := range p {
		count += wordsIn(row.Text())
	}
	return count
}

// wordsIn counts each ideograph as a word, since those are written with no spaces.
func wordsIn(text string) (count int) {
	for _, r := range text {
		if unicode.Is(unicode.Han, r) {
			count++
		}
	}
	return count + len(strings.Fields(text))
}

func lettersIn(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

// usualHeight is the median of the cells' heights.
func (p Page) usualHeight() int {
	heights := []int{}
	for _, cell := range p.cells() {
		heights = append(heights, min(cell.Box.Dy(), cell.Box.Dx()))
	}
	slices.Sort(heights)
	return heights[len(heights)/2]
}

// sure is the confidence that a cell needs to be picked out from the rest.
const sure = 0.85

// Gist returns a title, if some line stands out as one, and the first lines that are worth hearing, up to about so many words.
func (p Page) Gist(words int) (title, opening Page) {
	if p.Words() <= words+words/2 {
		return nil, p
	}
	title = p.title()
	rest := slices.DeleteFunc(slices.Clone(p), func(row ocr.Row) bool {
		return slices.ContainsFunc(title.cells(), func(cell ocr.Cell) bool {
			return slices.ContainsFunc(row, func(other ocr.Cell) bool { return other.Box == cell.Box })
		})
	})
	// Menus and toolbars are rows of many short cells, and are passed over.
	const phrase = 5
	start := slices.IndexFunc(rest, func(row ocr.Row) bool { return len(row) <= 2 && wordsIn(longest(row).Text) >= phrase })
	if len(title) == 0 || start < 0 {
		start = 0
	}
	for _, row := range rest[start:] {
		if opening.Words() >= words {
			break
		}
		if cell := longest(row); cell.Confidence >= sure && lettersIn(cell.Text) >= 3 && (len(row) <= 2 || wordsIn(cell.Text) >= 3) {
			if len(row) > 2 {
				row = ocr.Row{cell}
			}
			opening = append(opening, row)
		}
	}
	return title, opening
}

func longest(row ocr.Row) ocr.Cell {
	return slices.MaxFunc(row, func(a, b ocr.Cell) int { return lettersIn(a.Text) - lettersIn(b.Text) })
}

// title is the tallest line near the top, with any lines that it runs over.
func (p Page) title() (title Page) {
	cells, usual := p.cells(), p.usualHeight()
	top, bottom := cells[0].Box.Min.Y, 0
	for _, cell := range cells {
		top, bottom = min(top, cell.Box.Min.Y), max(bottom, cell.Box.Max.Y)
	}
	best, standing := -1, 0.0
	for i, cell := range cells {
		depth := float64(cell.Box.Min.Y-top) / float64(max(1, bottom-top))
		size := float64(cell.Box.Dy()) / float64(max(1, usual))
		if cell.Confidence >= sure && !cell.Sideways && lettersIn(cell.Text) >= 4 && depth < 0.4 && size >= 1.3 && size*(1-depth) > standing {
			best, standing = i, size*(1-depth)
		}
	}
	if best < 0 {
		return nil
	}
	first, last := best, best
	for first > 0 && continues(cells[first-1], cells[first]) && best-first < 2 {
		first--
	}
	for last+1 < len(cells) && continues(cells[last], cells[last+1]) && last-first < 2 {
		last++
	}
	return Page{cells[first : last+1]}
}

// continues reports whether one cell is the next line of another, in type of the same size.
func continues(above, below ocr.Cell) bool {
	a, b := above.Box, below.Box
	return 5*min(a.Dy(), b.Dy()) >= 4*max(a.Dy(), b.Dy()) && b.Min.Y > a.Min.Y+a.Dy()/2 && b.Min.Y-a.Max.Y < a.Dy()/2 && a.Min.X < b.Max.X && b.Min.X < a.Max.X
}

// Wraps reports whether a row seems to go on in the next, as a line of a paragraph does.
func Wraps(row ocr.Row) bool {
	const fullLine = 5
	text := row.Text()
	return len(row) == 1 && wordsIn(text) >= fullLine && !strings.ContainsAny(text[len(text)-1:], ".!?:")
}

// Certain returns only the cells that are safe to quote from a photo, where a reader finds letters in leaves and fences.
func (p Page) Certain() (certain Page) {
	const beyondDoubt = 0.9
	for _, row := range p {
		row = slices.DeleteFunc(slices.Clone(row), func(cell ocr.Cell) bool {
			return cell.Confidence < beyondDoubt || cell.Doubts != nil || len(strings.Join(word.FindAllString(cell.Text, -1), "")) < 2
		})
		if len(row) > 0 {
			certain = append(certain, row)
		}
	}
	if len(certain.text()) < 3 {
		return nil
	}
	return certain
}
