package hotkey

import (
	"testing"

	"pgregory.net/rapid"

	"descry/models/modelstest"

	"descry/app/internal/action"
)

func TestKeysAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"Ctrl+Win+D": "Control Super D", "<Super><Alt>7": "Alt Super 7", "control-shift-f12": "Control Shift F12", "F9": "F9", "None": "none",
		"": "", "d": "", "shift+d": "", "ctrl": "", "ctrl+a+b": "", "ctrl+f13": "", "insert+d": "", "ctrl+é": "",
	} {
		if key, err := Parse(text); (err != nil) != (want == "") || err == nil && key.String() != want {
			t.Errorf("%q gives %v, %v", text, key, err)
		}
	}
}

func TestAKeyIsReadBackAsItIsSaid(t *testing.T) {
	modelstest.Property(t, func(t *rapid.T) {
		held := rapid.Bool()
		key := Key{true, held.Draw(t, "alt"), held.Draw(t, "shift"), held.Draw(t, "super"), rapid.StringMatching(validName.String()).Draw(t, "name")}
		if got, err := Parse(key.String()); got != key {
			t.Fatal(got, err)
		}
	})
}

func TestADefaultGivesWayToTheUsersKey(t *testing.T) {
	keys := Changed(Bindings{action.Screen: Defaults()[action.Window], action.Stop: {}})
	if keys[action.Screen].Name != "d" || keys[action.Next].Name != "n" || len(keys) != len(Defaults())-1 || keys[action.Window].Name != "" {
		t.Error(keys)
	}
}
