// Package page makes sense of text that has been read: its title and opening, a chart's labels, and the line that answers a question.
// All that it returns is quoted from the rows.
package page

import (
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// Gist returns a title, if some line stands out as one, and the first lines, up to about so many words.
// On a screen it passes over menus and toolbars, to the first sentence.
func (p Page) Gist(words int, onScreen bool) (title, opening Page) {
	if p.Words() <= words+words/2 {
		return nil, p
	}
	title = p.title()
	rest := p.keep(func(cell ocr.Cell) bool {
		return !slices.ContainsFunc(title.cells(), func(used ocr.Cell) bool { return used.Box == cell.Box })
	})
	if onScreen {
		rest = rest.prose()
	}
	for i, row := range rest {
		if opening.Words() >= words && (opening.Words() >= 2*words || !Wraps(rest[i-1], row)) {
			break
		}
		opening = append(opening, row)
	}
	return title, opening
}

// prose returns the rows that are phrases or sentences, from the first full one on. If there is none, it returns those that are not menus.
func (p Page) prose() (prose Page) {
	const sentence, phrase = 6, 3
	length := func(row ocr.Row) int { return len(spelled.FindAllString(longest(row).Text, -1)) }
	start := slices.IndexFunc(p, func(row ocr.Row) bool { return !isMenu(row) && length(row) >= sentence })
	for i := max(0, start); i < len(p); i++ {
		if !isMenu(p[i]) && (length(p[i]) >= phrase || start < 0 && length(p[i]) > 0 && !p.hasToolbars() || i > 0 && Wraps(p[i-1], p[i])) {
			prose = append(prose, p[i])
		}
	}
	return prose
}

// spelled finds a word, or two ideographs.
var spelled = regexp.MustCompile(`\p{Han}{2}|\pL{2,}`)

func isMenu(row ocr.Row) bool {
	return len(row) > 2 || strings.Count(row.Text(), "|") > 1 || isMenuBar(row)
}

var menuName = regexp.MustCompile(`\b(File|Edit|View|Search|Insert|Format|Go|History|Bookmarks|Tools|Options|Settings|Terminal|Tabs|Window|Help)\b`)

// isMenuBar goes by the names, since some themes set them as close as the words of a sentence.
func isMenuBar(row ocr.Row) bool {
	names := len(menuName.FindAllString(row.Text(), -1))
	return names >= 3 && 2*names >= wordsIn(row.Text())
}

// keep returns the page with only some of its cells.
func (p Page) keep(wanted func(ocr.Cell) bool) (kept Page) {
	for _, row := range p {
		if row = slices.DeleteFunc(slices.Clone(row), func(cell ocr.Cell) bool { return !wanted(cell) }); len(row) > 0 {
			kept = append(kept, row)
		}
	}
	return kept
}

// Outside returns the cells that were read, have a letter or a digit, and are in none of the boxes.
func (p Page) Outside(boxes ...image.Rectangle) Page {
	return p.keep(func(cell ocr.Cell) bool {
		return word.MatchString(cell.Text) && !slices.ContainsFunc(boxes, centre(cell.Place).In)
	})
}

// Around is Outside, and keeps what is Certain within the photos too.
func (p Page) Around(photos ...image.Rectangle) Page {
	return p.keep(func(cell ocr.Cell) bool {
		alone := Page{{cell}}
		return alone.Outside(photos...) != nil || alone.Certain() != nil
	})
}

// TitleBar returns the longest piece of the top row of a window that is mostly menus and toolbars.
func (p Page) TitleBar() Page {
	worded := p.keep(func(cell ocr.Cell) bool { return lettersIn(cell.Text) >= 4 })
	if worded == nil || !p.hasToolbars() {
		return nil
	}
	top := slices.MinFunc(worded.cells(), func(a, b ocr.Cell) int { return a.Box.Min.Y - b.Box.Min.Y })
	return Page{{longest(worded.keep(func(cell ocr.Cell) bool { return centre(cell.Box).Y <= top.Box.Max.Y }).cells())}}
}

func (p Page) hasToolbars() bool {
	return len(slices.DeleteFunc(slices.Clone(p), func(row ocr.Row) bool { return len(row) < 4 })) >= 3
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
		beside := p.keep(func(other ocr.Cell) bool {
			return centre(other.Box).Y > cell.Box.Min.Y && centre(other.Box).Y < cell.Box.Max.Y
		})
		if cell.Confidence >= sure && !cell.Sideways && len(beside.cells()) <= 3 && lettersIn(cell.Text) >= 4 && depth < 0.4 && size >= 1.3 && size*(1-depth) > standing {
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
	for _, cell := range cells[first : last+1] {
		title = append(title, ocr.Row{cell})
	}
	return title
}

// continues reports whether one cell is the next line of another, in type of the same size.
func continues(above, below ocr.Cell) bool {
	a, b := above.Box, below.Box
	return 5*min(a.Dy(), b.Dy()) >= 4*max(a.Dy(), b.Dy()) && b.Min.Y > a.Min.Y+a.Dy()/2 && b.Min.Y-a.Max.Y < a.Dy()/2 && a.Min.X < b.Max.X && b.Min.X < a.Max.X
}

// Wraps reports whether a row's sentence seems to go on in the next, as in a paragraph.
func Wraps(row, next ocr.Row) bool {
	const fullLine = 4
	text := row.Text()
	if len(row) != 1 || len(next) != 1 || wordsIn(text) < fullLine || strings.ContainsAny(text[len(text)-1:], ".!?:") || !near(row, next) {
		return false
	}
	if isMenuBar(row) || isMenuBar(next) {
		return false
	}
	initial, _ := utf8.DecodeRuneInString(next.Text())
	return unicode.IsLower(initial) || continues(row[0], next[0]) && 10*row.Box().Dx() >= 8*next.Box().Dx() && wordsIn(text) > fullLine+2
}

// Certain returns only the cells that are safe to quote from a photo, where a reader finds letters in leaves and fences.
func (p Page) Certain() Page {
	const beyondDoubt, weakest = 0.9, 0.7
	characters := func(text string) int { return utf8.RuneCountInString(strings.Join(word.FindAllString(text, -1), "")) }
	certain := p.keep(func(cell ocr.Cell) bool {
		return cell.Confidence >= beyondDoubt && cell.Weakest >= weakest && cell.Doubts == nil && characters(cell.Text) >= 2
	})
	if characters(certain.text()) < 3 {
		return nil
	}
	return certain
}

// LooksLikeCode reports whether the text has as many symbols as a program or a terminal does.
func (p Page) LooksLikeCode() bool {
	text, symbols := p.text(), 0
	for _, symbol := range "(){}=;_/$<>#" {
		symbols += strings.Count(text, string(symbol))
	}
	return 40*symbols > len(text)
}
