// Package endtoend runs the built programs on a private desktop, with real keys, drops and sound.
package endtoend

import (
	"encoding/binary"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"descry/app/internal/narrator"
	"descry/app/internal/settings"
	"descry/models"
	"descry/models/modelstest"
)

const insideVariable = "DESCRY_TEST_DESKTOP"

// TestMain starts again inside the private desktop, if this machine can make one.
func TestMain(m *testing.M) {
	narrator.ServeIfChild()
	if _, err := exec.LookPath("Xvfb"); err == nil && os.Getenv(insideVariable) == "" {
		const script = "testdata/desktop-session.sh"
		log.Fatal(syscall.Exec(script, append([]string{script}, os.Args...), append(os.Environ(), insideVariable+"=1")))
	}
	m.Run()
}

type desktop struct{ testing.TB }

func newDesktop(t testing.TB, installed ...string) desktop {
	t.Helper()
	if _, err := os.Stat(program("descry-desktop")); err != nil || os.Getenv(insideVariable) == "" {
		modelstest.Lack(t, "the programs and Xvfb, which `make test` provides")
	}
	t.Setenv("DESCRY_HOME", modelstest.Home(t, installed...))
	// The machine's own bus is left alone, and a test can stand in for logind.
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	return desktop{t}
}

// hurry is for a test that waits for speech to end.
func (d desktop) hurry() {
	d.Helper()
	modelstest.Must(d, settings.Change(models.UserFolders(), func(s *settings.Settings) { s.Rate = 2 }))
}

func program(name string) string { return modelstest.Root("bin", name) }

func sample(name string) string { return modelstest.Root("assets", "samples", name) }

func (d desktop) run(name string, args ...string) string {
	d.Helper()
	output, err := exec.CommandContext(d.Context(), name, args...).CombinedOutput()
	if err != nil {
		d.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
	return string(output)
}

// start leaves a program running until the test ends.
func (d desktop) start(name string, args ...string) *exec.Cmd {
	d.Helper()
	command := exec.CommandContext(d.Context(), name, args...)
	command.Stderr, command.WaitDelay, command.SysProcAttr = d.Output(), time.Second, &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	modelstest.Must(d, command.Start())
	d.Cleanup(func() { _ = command.Wait() }) // It has been killed.
	return command
}

// await has a limit only so that a fault cannot hang the tests.
func (d desktop) await(what string, met func() bool) {
	d.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !met(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatal("gave up waiting for " + what)
		}
	}
}

// window waits for a window, moves it, and returns its id.
func (d desktop) window(title, x string) (id string) {
	d.Helper()
	d.await("the window "+title, func() bool {
		found, _ := exec.CommandContext(d.Context(), "xdotool", "search", "--onlyvisible", "--name", "^"+title+"$").Output()
		id = strings.TrimSpace(string(found))
		return id != ""
	})
	d.run("xdotool", "windowmove", id, x, "30")
	return id
}

func (d desktop) press(window string, keys ...string) {
	d.Helper()
	d.run("xdotool", append([]string{"windowactivate", "--sync", window, "key", "--delay", "100"}, keys...)...)
}

// drop drags files from another program onto a window.
func (d desktop) drop(window string, paths ...string) {
	d.Helper()
	d.start("testdata/drag.py", paths...)
	source := d.window("DragSource", "1050")
	script := "windowactivate --sync SOURCE sleep 0.5 mousemove --window SOURCE 20 15 mousedown 1 sleep 0.3 mousemove --window SOURCE 40 20 sleep 0.5 " +
		"mousemove --window TARGET 300 200 sleep 0.5 mousemove --window TARGET 280 180 sleep 0.5 mouseup 1"
	d.run("xdotool", strings.Fields(strings.NewReplacer("SOURCE", source, "TARGET", window).Replace(script))...)
}

// copied presses Control C, and returns the clipboard.
func (d desktop) copied(window string) string {
	d.Helper()
	d.press(window, "ctrl+c")
	time.Sleep(300 * time.Millisecond)
	text, _ := exec.CommandContext(d.Context(), "xclip", "-o", "-selection", "clipboard").Output() // It fails while that is empty.
	return string(text)
}

// recording is what the speakers play, as 16-bit samples at 16 kHz.
type recording struct {
	desktop
	path string
	read int
}

const tenthOfASecond = 2 * 1600

func (d desktop) record() *recording {
	d.Helper()
	r := &recording{desktop: d, path: modelstest.Write(d, filepath.Join(d.TempDir(), "sound"), "")}
	d.start("parec", "-d", "speakers.monitor", "--raw", "--format=s16le", "--rate=16000", "--channels=1", "--latency-msec=10", r.path)
	d.await("the recording", func() bool { return modelstest.Read(d, r.path) != "" })
	return r
}

// utterance waits for sound, and then for a second and a half of silence. It returns that, and its seconds of sound.
func (r *recording) utterance() (samples []byte, seconds float64) {
	r.Helper()
	quiet := 0
	r.await("speech", func() bool {
		for all := []byte(modelstest.Read(r, r.path)); len(all)-r.read >= tenthOfASecond && quiet < 15; r.read += tenthOfASecond {
			if part := all[r.read:][:tenthOfASecond]; loud(part) {
				samples, seconds, quiet = append(samples, part...), seconds+0.1, 0
			} else if seconds > 0 {
				samples, quiet = append(samples, part...), quiet+1
			}
		}
		return quiet == 15
	})
	return samples, seconds
}

// loud is true of speech, and not of the tick that marks work.
func loud(samples []byte) bool { return firstAbove(samples, 2500) >= 0 }

func firstAbove(samples []byte, level int16) int {
	for at := 0; at+1 < len(samples); at += 2 {
		if int16(binary.LittleEndian.Uint16(samples[at:])) > level {
			return at
		}
	}
	return -1
}

func (r *recording) unread() []byte { return []byte(modelstest.Read(r, r.path))[r.read:] }

// skip passes over all that has been played so far.
func (r *recording) skip() { r.read += len(r.unread()) &^ 1 }
