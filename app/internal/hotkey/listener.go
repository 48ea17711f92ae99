package hotkey

import (
	"errors"

	"descry/app/internal/action"
)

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
