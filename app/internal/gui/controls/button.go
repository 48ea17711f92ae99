package controls

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Button is pressed by a click, Space, Enter or its own key.
type Button struct {
	widget.Button
	key   Key
	group *Group
}

// Button makes one. Its key does nothing while it is hidden.
func (g *Group) Button(name string, icon fyne.Resource, key Key, press func()) *Button {
	b := &Button{key: key, group: g}
	b.Text, b.Icon, b.OnTapped = name, icon, press
	b.ExtendBaseWidget(b)
	g.Bind(key, func() {
		if b.Visible() {
			press()
		}
	})
	g.all = append(g.all, b)
	return b
}

// Describe implements Control.
func (b *Button) Describe() About { return About{b.Text, RoleButton, b.key} }

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() {
	b.Button.FocusGained()
	b.group.gained(b, "")
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	if isEnter(event) || event.Name == fyne.KeySpace {
		b.Tapped(nil)
	} else {
		b.group.typed(event)
	}
}
