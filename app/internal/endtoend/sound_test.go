package endtoend

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"descry/models"
)

func TestSpeechComesBackWithTheSoundDevice(t *testing.T) {
	d := newDesktop(t)
	server := filepath.Join(t.TempDir(), "sound")
	speakers := d.record()
	plug := func() string {
		return strings.TrimSpace(d.run("pactl", "load-module", "module-native-protocol-unix", "socket="+server, "auth-anonymous=1"))
	}
	plugged := plug()
	d.start("env", "PULSE_SERVER=unix:"+server, program("descry-desktop"))
	window := d.window("Descry", "0")
	d.await("the welcome", func() bool { return loud(speakers.unread()) })
	d.run("pactl", "unload-module", plugged)
	d.press(window, "F1", "sleep", "2")
	speakers.skip()
	if d.press(window, "F1", "sleep", "2"); loud(speakers.unread()) {
		t.Fatal("the device did not go")
	}
	plugged = plug()
	defer d.run("pactl", "unload-module", plugged)
	d.press(window, "F1")
	d.await("speech", func() bool { return loud(speakers.unread()) })
}

func TestSpeechDispatchersVoicesAreOfferedAndSpeak(t *testing.T) {
	d := newDesktop(t)
	ear, speakers := d.overhear(), d.record()
	d.start(program("descry-desktop"))
	window := d.window("Descry", "0")
	ear.hears("Welcome")
	d.press(window, "ctrl+4")
	d.await("its last voice", func() bool {
		d.press(window, "End", "sleep", "0.5")
		stored, _ := os.ReadFile(filepath.Join(models.UserFolders().Config, "settings.json")) // There is none until a change.
		return strings.Contains(string(stored), "speech-dispatcher:")
	})
	speakers.utterance()
	d.press(window, "Tab")
	if _, seconds := speakers.utterance(); seconds < 0.5 || strings.Contains(ear.all(), "Rate") {
		t.Errorf("%v seconds of sound, and our own voice said %q", seconds, ear.all())
	}
}
