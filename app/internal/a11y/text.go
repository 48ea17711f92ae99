package a11y

import (
	"image"
	"unicode"
)

// SpanAt returns the piece of text that has a letter. A piece ends where a letter that is no gap follows one that is.
func SpanAt(text []rune, offset int, isGap func(rune) bool) (start, end int) {
	begins := func(at int) bool { return isGap(text[at-1]) && !isGap(text[at]) }
	if len(text) == 0 {
		return 0, 0
	}
	for start = max(0, min(offset, len(text)-1)); start > 0 && !begins(start); {
		start--
	}
	for end = start + 1; end < len(text) && !begins(end); {
		end++
	}
	return start, end
}

// unit is a size of piece.
type unit int

const (
	letter unit = iota
	word
	line
	paragraph
)

func (n Node) span(offset int, size unit) (start, end int) {
	switch offset = max(0, min(offset, len(n.Text))); size {
	case letter:
		return offset, min(offset+1, len(n.Text))
	case word:
		return SpanAt(n.Text, offset, unicode.IsSpace)
	case line:
		_, start, end = n.LineAt(offset)
		return start, end
	default:
		return SpanAt(n.Text, offset, func(r rune) bool { return r == '\n' })
	}
}

// letterBox is exact at the caret, which is what a magnifier follows. Elsewhere it takes a line's letters to be equally wide.
func (n Node) letterBox(offset int) image.Rectangle {
	if offset == n.Caret || len(n.Lines) == 0 {
		return n.CaretBox
	}
	number, start, end := n.LineAt(offset)
	box, count := n.Lines[number].Bounds, max(1, end-start)
	return image.Rect(box.Min.X+box.Dx()*(offset-start)/count, box.Min.Y, box.Min.X+box.Dx()*(offset+1-start)/count, box.Max.Y)
}
