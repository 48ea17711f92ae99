package controls

import (
	"image"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"descry/app/internal/a11y"
)

// Text is words to read, with a caret to review them by line, word and letter.
type Text struct {
	base
	face      Type
	leastRows int

	text       []rune
	caret, top int
	// lines are wrapped for room, at a line's height. Each starts at its offset in text.
	lines        []string
	starts       []int
	room, height float32
}

// Text makes one, with room for at least some lines.
func (g *Group) Text(name string, face Type, rows int) *Text {
	t := &Text{face: face, leastRows: rows, lines: []string{""}, starts: []int{0}}
	t.init(g, t, name)
	return t
}

// SetText replaces the words. If it only adds to them, the reader's place is kept.
func (t *Text) SetText(text string) {
	kept := 0
	if strings.HasPrefix(text, string(t.text)) {
		kept = len(t.lines) - 1
	} else {
		t.caret, t.top = 0, 0
	}
	t.text = []rune(text)
	t.wrapFrom(kept)
	t.changed()
}

func (t *Text) wrapFrom(line int) {
	start := t.starts[line]
	t.lines, t.starts = t.lines[:line], t.starts[:line]
	wrapped := t.face.Wrap(string(t.text[start:]), max(t.room, 4*t.face.Height()))
	if wrapped == nil {
		wrapped = []string{""}
	}
	for _, next := range wrapped {
		t.lines, t.starts, start = append(t.lines, next), append(t.starts, start), start+len([]rune(next))
	}
}

func (t *Text) lineOf(offset int) int {
	after, _ := slices.BinarySearch(t.starts, offset+1)
	return after - 1
}

func (t *Text) rows() int { return max(1, int((t.inner().Height+1)/t.face.Height())) }

func (t *Text) caretBox() Box {
	line := t.lineOf(t.caret)
	return Box{t.inner().AddXY(t.face.width(string(t.text[t.starts[line]:t.caret])), float32(line-t.top)*t.face.Height()), fyne.NewSize(ring()/2, t.face.Height())}
}

// Node implements Control.
func (t *Text) Node(place func(Box) image.Rectangle) a11y.Node {
	node := a11y.Node{
		ID: t.id, Role: a11y.Text, Name: t.name, Focused: t.focused, Text: t.text, Caret: t.caret, CaretBox: place(t.caretBox()),
		MoveCaret: func(to int) { fyne.Do(func() { t.moveTo(to) }) },
	}
	for i, start := range t.starts {
		line := a11y.Line{Start: start}
		if i >= t.top && i < t.top+t.rows() {
			line.Bounds = place(Box{t.inner().AddXY(0, float32(i-t.top)*t.height), fyne.NewSize(t.face.width(t.lines[i]), t.height)})
		}
		node.Lines = append(node.Lines, line)
	}
	return node
}

// Width implements Control.
func (t *Text) Width() float32 { return 12 * t.face.Height() }

// HeightFor implements Control.
func (t *Text) HeightFor(float32) float32 { return float32(t.leastRows)*t.face.Height() + 2*inset() }

// Tapped implements fyne.Tappable.
func (t *Text) Tapped(*fyne.PointEvent) { t.group.Canvas.Focus(t) }

// Scrolled implements fyne.Scrollable.
func (t *Text) Scrolled(event *fyne.ScrollEvent) {
	t.top = max(0, min(len(t.lines)-t.rows(), t.top+notches(event)))
	t.changed()
}

func notches(event *fyne.ScrollEvent) int {
	return map[bool]int{true: 1}[event.Scrolled.DY < 0] - map[bool]int{true: 1}[event.Scrolled.DY > 0]
}

func (t *Text) moveTo(offset int) {
	t.caret = max(0, min(len(t.text), offset))
	line := t.lineOf(t.caret)
	t.top = min(line, max(t.top, line+1-t.rows()))
	t.changed()
}

func (t *Text) press(key Key) bool {
	line := t.lineOf(t.caret)
	wordStart, _ := a11y.SpanAt(t.text, t.caret-1, unicode.IsSpace)
	_, wordEnd := a11y.SpanAt(t.text, t.caret, unicode.IsSpace)
	lineEnd := t.starts[line] + len([]rune(strings.TrimRight(t.lines[line], " \n")))
	if to, moves := map[Key]int{
		{Name: fyne.KeyLeft}: t.caret - 1, {Name: fyne.KeyRight}: t.caret + 1, {Name: fyne.KeyHome}: t.starts[line], {Name: fyne.KeyEnd}: lineEnd,
		{Name: fyne.KeyLeft, Control: true}: wordStart, {Name: fyne.KeyRight, Control: true}: wordEnd,
	}[key]; moves {
		t.moveTo(to)
		t.group.Passed(pieceAt(t.text, t.caret, key.Control))
		return true
	}
	to, moves := stepOf(key, line, t.rows(), len(t.lines))
	if moves {
		t.moveTo(t.starts[to])
		t.group.Passed(strings.TrimSpace(t.lines[to]))
	}
	return moves
}

// stepOf returns the row that a key moves to.
func stepOf(key Key, from, page, count int) (to int, moves bool) {
	to, moves = map[Key]int{
		{Name: fyne.KeyUp}: from - 1, {Name: fyne.KeyDown}: from + 1, {Name: fyne.KeyPageUp}: from - page, {Name: fyne.KeyPageDown}: from + page,
		{Name: fyne.KeyHome}: 0, {Name: fyne.KeyEnd}: count, {Name: fyne.KeyHome, Control: true}: 0, {Name: fyne.KeyEnd, Control: true}: count,
	}[key]
	return max(0, min(count-1, to)), moves
}

func pieceAt(text []rune, offset int, isWord bool) string {
	if offset >= len(text) {
		return ""
	} else if !isWord {
		return string(text[offset])
	}
	start, end := a11y.SpanAt(text, offset, unicode.IsSpace)
	return strings.TrimSpace(string(text[start:end]))
}

func (t *Text) paint(box Box) []fyne.CanvasObject {
	if room := box.Width - 2*ring(); room != t.room || t.height != t.face.Height() {
		t.room, t.height = room, t.face.Height()
		t.wrapFrom(0)
		t.top = max(0, min(t.lineOf(t.caret), len(t.lines)-t.rows()))
	}
	shown := t.lines[t.top:min(len(t.lines), t.top+t.rows())]
	objects := append(t.face.Set(shown, box, fyne.TextAlignLeading, ink()), thumb(box, t.top, len(shown), len(t.lines))...)
	if line := t.lineOf(t.caret); t.focused && line >= t.top && line < t.top+len(shown) {
		objects = append(objects, fill(t.caretBox(), theme.Color(theme.ColorNamePrimary)))
	}
	return objects
}

// thumb shows that there is more, and how much.
func thumb(box Box, first, shown, total int) []fyne.CanvasObject {
	if shown >= total {
		return nil
	}
	length := max(4*ring(), box.Height*float32(shown)/float32(total))
	return []fyne.CanvasObject{fill(Box{box.AddXY(box.Width-ring(), (box.Height-length)*min(1, float32(first)/float32(total-shown))), fyne.NewSize(ring(), length)}, ink())}
}
