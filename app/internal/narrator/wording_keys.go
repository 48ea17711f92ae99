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
		action.Window: tr("Describe the window"), action.Screen: tr("Describe the whole screen"), action.Pointer: tr("Describe the picture under the pointer"),
		action.Focus: tr("Describe the picture at the focus"), action.Clipboard: tr("Describe the clipboard"), action.Read: tr("Read the window's text"),
		action.More: tr("More detail"), action.Next: tr("Next picture"), action.Previous: tr("Previous picture"), action.Review: tr("Review"), action.Repeat: tr("Repeat"),
		action.Stop: tr("Stop"), action.Watch: tr("Start or stop watching"), action.Keys: tr("List these keys"), action.Quit: tr("Quit"),
	}[act]
}

var bindYourOwn = tr("In your desktop's keyboard settings, bind a key to the command: descry send window. For the other commands, run: descry keys")

// KeyList says each key that works.
func KeyList(bound map[action.Action]string) string {
	var said []string
	for _, act := range action.All() {
		if key := bound[act]; key != "" {
			said = append(said, Purpose(act)+": "+Printable(key)+".")
		}
	}
	if said == nil {
		return tr("Descry has no global keys. %s", bindYourOwn)
	}
	return strings.Join(said, " ")
}

// KeyHint is how to begin, or nothing if those keys do not work.
func KeyHint(bound map[action.Action]string) string {
	if bound[action.Window] == "" || bound[action.Keys] == "" {
		return ""
	}
	return tr("From any program, %s describes the window, and %s lists the keys.", Printable(bound[action.Window]), Printable(bound[action.Keys]))
}

// Clash says which keys do not work, and how to change one.
func Clash(taken []action.Action, keys hotkey.Bindings) string {
	if taken == nil {
		return ""
	}
	var said []string
	for _, act := range taken {
		said = append(said, tr("%s, for %s", keys[act], Purpose(act)))
	}
	return tr("Another program has taken %s. Choose another in the settings, or run: descry keys set %s KEY", strings.Join(said, "; "), taken[0])
}

// NoKeys says what to do on a desktop that gives none.
func NoKeys(err error) string {
	if errors.Is(err, hotkey.ErrRefused) {
		return tr("The desktop refused Descry's global keys. %s", bindYourOwn)
	}
	return tr("This desktop gives programs no global keys. %s", bindYourOwn)
}

// Hidden is said when the window closes and the program goes on.
func Hidden(bound map[action.Action]string) string {
	if key := bound[action.Review]; key != "" {
		return tr("Descry is still running. %s brings it back.", Printable(key))
	}
	return tr("Descry is still running. Start it again to bring it back.")
}

// KeyOf says an action's key.
func KeyOf(act action.Action, key hotkey.Key) string { return fmt.Sprintf("%s: %s", Purpose(act), key) }

// AtLogin says whether Descry starts by itself.
func AtLogin(on bool) string {
	if on {
		return tr("Descry starts at login.")
	}
	return tr("Descry does not start at login.")
}
