package narrator

import (
	"errors"
	"fmt"
	"strings"

	"descry/app/internal/action"
	"descry/app/internal/hotkey"
)

// Purpose names an action.
func Purpose(act action.Action) string {
	return map[action.Action]string{
		action.Window: "Describe the window", action.Screen: "Describe the whole screen", action.Pointer: "Describe the picture under the pointer",
		action.Focus: "Describe the picture at the focus", action.Clipboard: "Describe the clipboard", action.Read: "Read the window's text",
		action.More: "More detail", action.Next: "Next picture", action.Previous: "Previous picture", action.Review: "Review", action.Repeat: "Repeat",
		action.Stop: "Stop", action.Watch: "Start or stop watching", action.Keys: "List these keys", action.Quit: "Quit",
	}[act]
}

const bindYourOwn = "In your desktop's keyboard settings, bind a key to the command: descry send window. For the other commands, run: descry keys"

// KeyList says each key that works.
func KeyList(bound map[action.Action]string) string {
	var said []string
	for _, act := range action.All() {
		if key := bound[act]; key != "" {
			said = append(said, Purpose(act)+": "+Printable(key)+".")
		}
	}
	if said == nil {
		return "Descry has no global keys. " + bindYourOwn
	}
	return strings.Join(said, " ")
}

// KeyHint is how to begin, or nothing if those keys do not work.
func KeyHint(bound map[action.Action]string) string {
	if bound[action.Window] == "" || bound[action.Keys] == "" {
		return ""
	}
	return fmt.Sprintf("From any program, %s describes the window, and %s lists the keys.", Printable(bound[action.Window]), Printable(bound[action.Keys]))
}

// Clash says which keys do not work, and how to change one.
func Clash(taken []action.Action, keys hotkey.Bindings) string {
	if taken == nil {
		return ""
	}
	var said []string
	for _, act := range taken {
		said = append(said, fmt.Sprintf("%s, for %s", keys[act], Purpose(act)))
	}
	return fmt.Sprintf("Another program has taken %s. Choose another in the settings, or run: descry keys set %s KEY", strings.Join(said, "; "), taken[0])
}

// NoKeys says what to do on a desktop that gives none.
func NoKeys(err error) string {
	if errors.Is(err, hotkey.ErrRefused) {
		return "The desktop refused Descry's global keys. " + bindYourOwn
	}
	return "This desktop gives programs no global keys. " + bindYourOwn
}

// Hidden is said when the window closes and the program goes on.
func Hidden(bound map[action.Action]string) string {
	if key := bound[action.Review]; key != "" {
		return "Descry is still running. " + Printable(key) + " brings it back."
	}
	return "Descry is still running. Start it again to bring it back."
}

// KeyOf says an action's key.
func KeyOf(act action.Action, key hotkey.Key) string { return fmt.Sprintf("%s: %s", Purpose(act), key) }

// AtLogin says whether Descry starts by itself.
func AtLogin(on bool) string {
	if on {
		return "Descry starts at login."
	}
	return "Descry does not start at login."
}
