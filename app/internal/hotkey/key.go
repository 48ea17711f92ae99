// Package hotkey listens for keys that work from any program.
package hotkey

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"descry/app/internal/action"
)

// Key is some modifiers, and a letter, a digit or a function key. The zero value is no key.
type Key struct {
	Control, Alt, Shift, Super bool
	// Name is in lower case.
	Name string
}

// None is the name of no key.
const None = "none"

var validName = regexp.MustCompile(`^([a-z0-9]|f([1-9]|1[0-2]))$`)

// Parse reads a key as people write one, such as "Ctrl+Super+D" or "control windows d".
func Parse(text string) (key Key, _ error) {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("+-<> ", r) })
	if slices.Equal(words, []string{None}) {
		return Key{}, nil
	}
	modifiers := map[string]*bool{
		"ctrl": &key.Control, "control": &key.Control, "alt": &key.Alt, "shift": &key.Shift,
		"super": &key.Super, "win": &key.Super, "windows": &key.Super, "meta": &key.Super, "logo": &key.Super,
	}
	for _, word := range words {
		if held := modifiers[word]; held != nil {
			*held = true
		} else if key.Name != "" || !validName.MatchString(word) {
			key.Name = ""
			break
		} else {
			key.Name = word
		}
	}
	if key.Name == "" {
		return Key{}, fmt.Errorf("%q is not a key: give modifiers and one letter, digit or function key, as in ctrl+super+d, or give %s", text, None)
	}
	if !key.Control && !key.Alt && !key.Super && len(key.Name) == 1 {
		return Key{}, fmt.Errorf("%q could no longer be typed: add ctrl, alt or super", text)
	}
	return key, nil
}

func (k Key) words(control, alt, shift, super, name string) (words []string) {
	for i, held := range []bool{k.Control, k.Alt, k.Shift, k.Super} {
		if held {
			words = append(words, []string{control, alt, shift, super}[i])
		}
	}
	return append(words, name)
}

// mask joins a platform's bits for the modifiers that are held.
func (k Key) mask(control, alt, shift, super uint16) (mask uint16) {
	for i, held := range []bool{k.Control, k.Alt, k.Shift, k.Super} {
		if held {
			mask |= []uint16{control, alt, shift, super}[i]
		}
	}
	return mask
}

const onWindows = runtime.GOOS == "windows"

// String is the key as it is said aloud. Parse reads it back.
func (k Key) String() string {
	if k.Name == "" {
		return None
	}
	return strings.Join(k.words("Control", "Alt", "Shift", map[bool]string{true: "Windows", false: "Super"}[onWindows], strings.ToUpper(k.Name)), " ")
}

// MarshalText implements encoding.TextMarshaler.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *Key) UnmarshalText(text []byte) (err error) {
	*k, err = Parse(string(text))
	return err
}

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

// Outcome is what came of asking for keys.
type Outcome struct {
	// Bound has the name of each key that works. The desktop may have chosen another than was asked for.
	Bound map[action.Action]string
	// Taken has the actions whose keys another program holds.
	Taken []action.Action
}

// Why there may be no global keys.
var (
	ErrUnavailable = errors.New("this desktop gives programs no global keys")
	ErrRefused     = errors.New("the global keys were refused")
)

// Listener is told of keys.
type Listener struct {
	// Purpose names an action, for a desktop that lists them.
	Purpose func(action.Action) string
	// Bound is called once the keys work, and again if they are bound afresh.
	Bound   func(Outcome)
	Pressed func(action.Action)
}
