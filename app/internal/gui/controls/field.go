package controls

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"descry/app/internal/a11y"
)

// Field is one line to type in.
type Field struct {
	widget.Entry
	// Key is the one that moves the focus here.
	Key     Key
	group   *Group
	id      uint64
	focused bool
}

// Field makes one. Enter submits it.
func (g *Group) Field(name string, submit func(text string)) *Field {
	f := &Field{group: g, id: a11y.NewIDs(1)}
	f.PlaceHolder, f.OnSubmitted, f.Wrapping, f.OnCursorChanged = name, submit, fyne.TextWrap(fyne.TextTruncateClip), func() { g.Changed() }
	f.ExtendBaseWidget(f)
	return f
}

// Node implements Control.
func (f *Field) Node(place func(Box) image.Rectangle) a11y.Node {
	text := []rune(f.Text)
	return a11y.Node{
		ID: f.id, Role: a11y.Field, Name: f.PlaceHolder, Key: f.Key.String(), Focused: f.focused, Text: text, Caret: min(f.CursorColumn, len(text)),
		CaretBox: place(Box{f.CursorPosition(), fyne.NewSize(ring(), Plain.Height())}),
	}
}

// Width implements Control.
func (f *Field) Width() float32 { return Plain.width(f.PlaceHolder) + 4*inset() }

// HeightFor implements Control.
func (f *Field) HeightFor(float32) float32 { return f.MinSize().Height }

// FocusGained implements fyne.Focusable.
func (f *Field) FocusGained() {
	f.Entry.FocusGained()
	f.focused = true
	f.group.gained(f)
}

// FocusLost implements fyne.Focusable.
func (f *Field) FocusLost() {
	f.Entry.FocusLost()
	f.focused = false
	f.group.Changed()
}

// KeyDown implements desktop.Keyable.
func (f *Field) KeyDown(event *fyne.KeyEvent) {
	f.group.offer(event, false)
	f.Entry.KeyDown(event)
}

// KeyUp implements desktop.Keyable.
func (f *Field) KeyUp(event *fyne.KeyEvent) {
	f.group.offer(event, true)
	f.Entry.KeyUp(event)
}

// echoing makes an edit or a move, and passes on what was typed, deleted or reached.
func (f *Field) echoing(byWord bool, edit func()) {
	if f.group.taken {
		return
	}
	was, caret := []rune(f.Text), f.CursorColumn
	edit()
	is := []rune(f.Text)
	switch _, removed, added := a11y.Edit(was, is); {
	case len(added) > 0:
		f.group.Passed(string(added))
	case len(removed) > 0:
		f.group.Passed(string(removed))
	case caret != f.CursorColumn:
		f.group.Passed(pieceAt(is, f.CursorColumn, byWord))
	}
	f.group.Changed()
}

// TypedRune implements fyne.Focusable.
func (f *Field) TypedRune(letter rune) { f.echoing(false, func() { f.Entry.TypedRune(letter) }) }

// TypedKey implements fyne.Focusable.
func (f *Field) TypedKey(event *fyne.KeyEvent) {
	switch {
	case f.group.taken:
	case event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter:
		f.Entry.TypedKey(event)
	case event.Name == fyne.KeyDelete || !f.group.fire(Key{Name: event.Name}):
		f.echoing(false, func() { f.Entry.TypedKey(event) })
	}
}

// TypedShortcut passes on the window's keys, which an entry would swallow.
func (f *Field) TypedShortcut(shortcut fyne.Shortcut) {
	key := keyOf(shortcut)
	if own := key.Name == fyne.KeyV || key.Name == fyne.KeyC && f.SelectedText() != ""; !f.group.taken && (own || !f.group.fire(key)) {
		f.echoing(true, func() { f.Entry.TypedShortcut(shortcut) })
	}
}
