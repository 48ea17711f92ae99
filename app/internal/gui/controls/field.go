package controls

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Field is one line to type in.
type Field struct {
	widget.Entry
	key   Key
	group *Group
}

// Field makes one. Its key moves the focus to it, and Enter submits it.
func (g *Group) Field(name string, key Key, submit func(text string)) *Field {
	f := &Field{key: key, group: g}
	f.PlaceHolder, f.OnSubmitted, f.Wrapping = name, submit, fyne.TextWrap(fyne.TextTruncateClip)
	f.ExtendBaseWidget(f)
	g.Bind(key, func() { g.canvas.Focus(f) })
	g.all = append(g.all, f)
	return f
}

// Describe implements Control.
func (f *Field) Describe() About { return About{f.PlaceHolder, RoleField, f.key} }

// FocusGained implements fyne.Focusable.
func (f *Field) FocusGained() {
	f.Entry.FocusGained()
	f.group.gained(f, f.Text)
}

// TypedKey implements fyne.Focusable.
func (f *Field) TypedKey(event *fyne.KeyEvent) {
	if !f.group.typed(event) {
		f.Entry.TypedKey(event)
	}
}

// TypedShortcut passes on the window's keys, which an entry would swallow.
func (f *Field) TypedShortcut(shortcut fyne.Shortcut) {
	_, custom := shortcut.(*desktop.CustomShortcut)
	_, copying := shortcut.(*fyne.ShortcutCopy)
	if window, ok := f.group.canvas.(fyne.Shortcutable); ok && (custom || copying && f.SelectedText() == "") {
		window.TypedShortcut(shortcut)
	}
	f.Entry.TypedShortcut(shortcut)
}
