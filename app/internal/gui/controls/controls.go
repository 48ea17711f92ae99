// Package controls holds everything that a window is built from. Each control
// has a name, a role and keys, since Fyne gives a screen reader none of them.
package controls

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Role is what kind of thing a control is, as it is said aloud.
type Role string

// The roles.
const (
	RoleButton  Role = "button"
	RoleField   Role = "text field"
	RoleText    Role = "text"
	RolePicture Role = "picture"
)

// Key works wherever the focus is. The zero value is no key.
type Key struct {
	Name    fyne.KeyName
	Control bool
}

// String is the key as it is said aloud.
func (k Key) String() string {
	if k.Control {
		return "Control " + string(k.Name)
	}
	return string(k.Name)
}

func (k Key) shortcut() fyne.Shortcut {
	if k.Name == fyne.KeyC { // Fyne reports this one under a name of its own
		return &fyne.ShortcutCopy{}
	}
	return &desktop.CustomShortcut{KeyName: k.Name, Modifier: fyne.KeyModifierShortcutDefault}
}

// About is what a person who cannot see a control needs to know of it.
type About struct {
	Name string
	Role Role
	Key  Key
}

// Control is a part of a window.
type Control interface {
	fyne.CanvasObject
	Describe() About
}

// Group makes one window's controls, routes its keys, and reports where the focus goes.
type Group struct {
	canvas  fyne.Canvas
	focused func(about About, value string)
	all     []Control
	plain   map[fyne.KeyName]func()
	last    Control
}

// NewGroup calls focused when the focus moves to another control.
func NewGroup(canvas fyne.Canvas, focused func(about About, value string)) *Group {
	g := &Group{canvas: canvas, focused: focused, plain: map[fyne.KeyName]func(){}}
	canvas.SetOnTypedKey(func(event *fyne.KeyEvent) { g.typed(event) })
	return g
}

// Controls returns all that the group has made.
func (g *Group) Controls() []Control { return g.all }

// Bind gives a key an action.
func (g *Group) Bind(key Key, act func()) {
	if key.Control {
		g.canvas.AddShortcut(key.shortcut(), func(fyne.Shortcut) { act() })
	} else if key.Name != "" {
		g.plain[key.Name] = act
	}
}

// FocusQuietly moves the focus, for a caller that has something better to say.
func (g *Group) FocusQuietly(control interface {
	Control
	fyne.Focusable
}) {
	g.last = control
	g.canvas.Focus(control)
}

// typed reports whether the key has an action.
func (g *Group) typed(event *fyne.KeyEvent) bool {
	act, bound := g.plain[event.Name]
	if bound {
		act()
	}
	return bound
}

// gained keeps quiet when it is only the window that has come back, as after a drop, which would cut off the result.
func (g *Group) gained(control Control, value string) {
	if g.last != control {
		g.last = control
		g.focused(control.Describe(), strings.TrimSpace(value))
	}
}

func isEnter(event *fyne.KeyEvent) bool {
	return event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter
}
