// Package action names what a global key, or `descry send`, can ask of the running program.
package action

import (
	"fmt"
	"slices"
	"strings"
)

// Action is one of All.
type Action string

// The actions.
const (
	Window    Action = "window"
	Screen    Action = "screen"
	Pointer   Action = "pointer"
	Focus     Action = "focus"
	Clipboard Action = "clipboard"
	Read      Action = "read"
	More      Action = "more"
	Next      Action = "next"
	Previous  Action = "previous"
	Review    Action = "review"
	Repeat    Action = "repeat"
	Stop      Action = "stop"
	Watch     Action = "watch"
	Keys      Action = "keys"
	Quit      Action = "quit"
)

// All returns the actions, in the order that they are listed aloud.
func All() []Action {
	return []Action{Window, Screen, Pointer, Focus, Clipboard, Read, More, Next, Previous, Review, Repeat, Stop, Watch, Keys, Quit}
}

// Parse takes a name in any letter case.
func Parse(name string) (Action, error) {
	if found := Action(strings.ToLower(name)); slices.Contains(All(), found) {
		return found, nil
	}
	var names []string
	for _, one := range All() {
		names = append(names, string(one))
	}
	return "", fmt.Errorf("there is no action %q: use one of %s", name, strings.Join(names, ", "))
}
