// Package hotkey listens for keys that work from any program.
package hotkey

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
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
