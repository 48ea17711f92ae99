package hotkey

import (
	"fmt"
	"maps"

	"descry/app/internal/action"
)

// Bindings gives actions their keys.
type Bindings map[action.Action]Key

// Defaults use Control and Super. Screen readers take Insert, Caps Lock and Control with Alt, and Alt with Shift often changes the layout.
// Windows keeps many of these for itself, such as D for a new desktop, so there they have Shift too.
func Defaults() Bindings {
	keys := Bindings{}
	for act, letter := range map[action.Action]string{
		action.Window: "d", action.Pointer: "i", action.Clipboard: "c", action.Read: "t", action.More: "m", action.Next: "n", action.Previous: "p",
		action.Review: "v", action.Repeat: "r", action.Stop: "s", action.Watch: "w", action.Keys: "h",
	} {
		keys[act] = Key{Control: true, Shift: onWindows, Super: true, Name: letter}
	}
	return keys
}

// Changed returns the defaults with a user's changes. A default gives way to a change that takes its key.
func Changed(changes Bindings) Bindings {
	keys := Defaults()
	for act, key := range changes {
		for other, own := range Defaults() {
			if _, alsoChanged := changes[other]; own == key && !alsoChanged {
				delete(keys, other)
			}
		}
		if keys[act] = key; key.Name == "" {
			delete(keys, act)
		}
	}
	return keys
}

// With returns a user's changes and one more, unless that key is another action's.
func (b Bindings) With(act action.Action, key Key) (Bindings, error) {
	for other, used := range Changed(b) {
		if used == key && other != act {
			return nil, fmt.Errorf("%s is already the key for %s; first give that another, or %s", key, other, None)
		}
	}
	changes := Bindings{}
	maps.Copy(changes, b)
	changes[act] = key
	return changes, nil
}
