package endtoend

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"descry/models/modelstest"
)

// dropACat opens the window, drops a photo on it, and returns what was then played.
func (d desktop) dropACat() (window string, speakers *recording, sound []byte) {
	d.Helper()
	d.run(program("descry"), "describe", sample("rocket.jpg")) // so that the window has no export to announce
	speakers = d.record()
	d.start(program("descry-desktop"))
	window = d.window("Descry", "0")
	for greeting := 0.0; greeting < 8; { // Its three parts may run together.
		_, seconds := speakers.utterance()
		greeting += seconds
	}
	d.drop(window, modelstest.Write(d, filepath.Join(d.TempDir(), "my café #1, 100%.jpg"), modelstest.Read(d, sample("cat.jpg"))))
	sound, seconds := speakers.utterance()
	if seconds < 1 {
		d.Errorf("the drop gave %v seconds of sound", seconds)
	}
	return window, speakers, sound
}

func TestADroppedPictureIsSpokenAndTheKeysWork(t *testing.T) {
	d := newDesktop(t, allModels...)
	window, speakers, _ := d.dropACat()
	d.press(window, "ctrl+r")
	if _, seconds := speakers.utterance(); seconds < 1 {
		t.Errorf("Repeat gave %v seconds of sound", seconds)
	}
	d.await("the caption", func() bool { return strings.Contains(d.copied(window), " cat") })

	d.press(window, "ctrl+k")
	d.run("xdotool", "type", "--delay", "50", "Is there a bus?")
	d.press(window, "Return")
	d.await("the answer", func() bool { return strings.HasSuffix(d.copied(window), "No.") })

	d.press(window, "ctrl+l")
	d.run("xdotool", "type", "--delay", "50", "absent.jpg")
	d.press(window, "Return")
	d.await("the reason", func() bool { return d.copied(window) == "absent.jpg was not found." })
}

func TestEscapeCutsSpeechShortAndControlQQuits(t *testing.T) {
	d := newDesktop(t)
	d.hurry()
	speakers := d.record()
	running := d.start(program("descry-desktop"))
	window := d.window("Descry", "0")
	speakers.utterance()
	// Tab goes to Download and Shift Tab comes back, which reads out the offer to download.
	d.press(window, "Tab", "shift+Tab")
	_, whole := speakers.utterance()
	d.press(window, "Tab", "shift+Tab", "sleep", "1", "key", "Escape")
	if _, cut := speakers.utterance(); cut > whole/2 {
		t.Errorf("%v of %v seconds were still heard", cut, whole)
	}
	d.press(window, "ctrl+q")
	// SIGQUIT makes a program that hangs print where.
	defer time.AfterFunc(time.Minute, func() { _ = running.Process.Signal(syscall.SIGQUIT) }).Stop()
	modelstest.Must(t, running.Wait())
}

func TestTheDesktopsChooserOpensAFileAndMayBeLeftOpenOnQuitting(t *testing.T) {
	d := newDesktop(t)
	r := running{desktop: d, Cmd: d.start(program("descry-desktop"))}
	window := d.window("Descry", "0")
	d.press(window, "shift", "sleep", "1", "key", "ctrl+o")
	chooser := d.window("Open pictures", "0")
	d.press(chooser, "shift", "sleep", "1", "key", "ctrl+l", "sleep", "1")
	d.run("xdotool", "type", "--delay", "100", modelstest.Write(t, filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "chosen.png"), ""))
	d.run("xdotool", "sleep", "1", "key", "Return")
	r.hears("chosen.png is empty.")
	d.press(window, "ctrl+o")
	d.window("Open pictures", "0")
	d.run(program("descry"), "send", "quit")
	modelstest.Must(t, r.Wait())
}

func TestDescribingAloudMakesNoConnection(t *testing.T) {
	d := newDesktop(t, allModels...)
	speakers, log := d.record(), filepath.Join(t.TempDir(), "calls")
	said := d.run("strace", "-f", "--seccomp-bpf", "-e", "trace=%network", "-o", log, program("descry"), "describe", "--speak", sample("coffee.jpg"))
	if _, seconds := speakers.utterance(); !strings.Contains(said, "coffee") || seconds < 1 {
		t.Errorf("%s, with %v seconds of sound", said, seconds)
	}
	if calls := modelstest.Read(t, log); strings.Contains(calls, "AF_INET") || !strings.Contains(calls, "pulse.sock") {
		t.Error(calls)
	}
}

func TestWithNoSoundDeviceTheTextIsStillGiven(t *testing.T) {
	d := newDesktop(t)
	// Like a stock Debian with no sound card, where the JACK plug-in is tried and complains.
	t.Setenv("ALSA_CONFIG_PATH", modelstest.Write(t, filepath.Join(t.TempDir(), "asound.conf"), "pcm.!default { type jack }"))
	if said := d.run(program("descry"), "say", "--voice", "espeak-ng", "Hello."); said != "There is no sound device, so nothing can be spoken.\nHello.\n" {
		t.Error(said)
	}
}
