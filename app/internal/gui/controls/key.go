package controls

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Key is one in a window. The zero value is no key.
type Key struct {
	Name           fyne.KeyName
	Control, Shift bool
}

// String is the key as it is said aloud.
func (k Key) String() string {
	name := string(k.Name)
	if spoken, has := map[fyne.KeyName]string{fyne.KeyEqual: "Equals", fyne.KeyMinus: "Minus"}[k.Name]; has {
		name = spoken
	}
	if k.Shift {
		name = "Shift " + name
	}
	if k.Control {
		name = "Control " + name
	}
	return name
}

func keyOf(shortcut fyne.Shortcut) Key {
	switch typed := shortcut.(type) {
	case *desktop.CustomShortcut:
		if typed.Modifier&^fyne.KeyModifierShift == fyne.KeyModifierShortcutDefault {
			return Key{typed.KeyName, true, typed.Modifier&fyne.KeyModifierShift != 0}
		}
	case fyne.KeyboardShortcut: // such as Copy
		return Key{Name: typed.Key(), Control: true}
	}
	return Key{}
}

func (k Key) presses() bool {
	return k == Key{Name: fyne.KeyReturn} || k == Key{Name: fyne.KeyEnter} || k == Key{Name: fyne.KeySpace}
}

// Command is something that the user can have done.
type Command struct {
	Name string
	Key  Key
	Do   func()
	// When, if set, says whether it applies now.
	When func() bool
}

// Applies reports whether the command can be given.
func (c Command) Applies() bool { return c.When == nil || c.When() }
