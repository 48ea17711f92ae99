package a11y

import "unicode"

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

// Edit returns the one change that turns some text into another.
func Edit(was, is []rune) (at int, removed, added []rune) {
	for at < min(len(was), len(is)) && was[at] == is[at] {
		at++
	}
	for removed, added = was[at:], is[at:]; len(removed) > 0 && len(added) > 0 && removed[len(removed)-1] == added[len(added)-1]; {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}
	return at, removed, added
}
