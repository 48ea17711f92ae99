//go:build unix

package a11y

import (
	"image"
)

func (p *Publisher) text() map[string]any {
	piece := func(units ...unit) func(message, int32, uint32) (string, int32, int32, fault) {
		return func(m message, offset int32, kind uint32) (string, int32, int32, fault) {
			n := p.at(m)
			start, end := n.span(int(offset), units[min(int(kind), len(units)-1)])
			return valid(string(n.Text[start:end])), int32(start), int32(end), nil
		}
	}
	extents := func(m message, start, end int32, coordinates uint32) (x, y, width, height int32, _ fault) { //nolint:unparam // D-Bus needs the fault.
		n := p.at(m)
		b := p.box(n.letterBox(int(start)).Union(n.letterBox(int(max(start, end-1)))), coordinates)
		return b.X, b.Y, b.Width, b.Height, nil
	}
	plain := func(m message, _ int32) (map[string]string, int32, int32, fault) { //nolint:unparam // D-Bus needs the fault.
		return map[string]string{}, 0, int32(len(p.at(m).Text)), nil
	}
	return map[string]any{
		"GetTextAtOffset": piece(letter, word, word, paragraph, paragraph, line), "GetStringAtOffset": piece(letter, word, paragraph, line, paragraph),
		"GetText": func(m message, start, end int32) (string, fault) {
			text := p.at(m).Text
			if end < 0 || int(end) > len(text) {
				end = int32(len(text))
			}
			return valid(string(text[max(0, min(start, end)):end])), nil
		},
		"GetRangeExtents": extents,
		"GetCharacterExtents": func(m message, offset int32, coordinates uint32) (x, y, width, height int32, _ fault) {
			return extents(m, offset, offset, coordinates)
		},
		"GetOffsetAtPoint": func(m message, x, y int32, coordinates uint32) (int32, fault) {
			origin := p.box(image.Rectangle{}, coordinates)
			return int32(p.at(m).letterAt(image.Pt(int(x-origin.X), int(y-origin.Y)))), nil
		},
		"SetCaretOffset": func(m message, offset int32) (bool, fault) {
			move := p.at(m).MoveCaret
			if move != nil {
				move(int(offset))
			}
			return move != nil, nil
		},
		"GetAttributes": plain,
		"GetAttributeRun": func(m message, offset int32, _ bool) (map[string]string, int32, int32, fault) {
			return plain(m, offset)
		},
		"GetDefaultAttributes": func() (map[string]string, fault) { return nil, nil },
		"GetNSelections":       func() (int32, fault) { return 0, nil },
		"GetSelection":         func(int32) (int32, int32, fault) { return 0, 0, nil },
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

// letterAt undoes letterBox, for a screen reader that follows the mouse. It is -1 where there is none.
func (n Node) letterAt(point image.Point) int {
	for _, line := range n.Lines {
		if point.In(line.Bounds) {
			_, start, end := n.LineAt(line.Start)
			return start + (end-start)*(2*(point.X-line.Bounds.Min.X)+1)/(2*line.Bounds.Dx())
		}
	}
	return -1
}
