package endtoend

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"descry/models/modelstest"
)

func TestAnEditorIsReadAndReviewedByKeys(t *testing.T) {
	d := newDesktop(t, allModels...)
	r := d.startResident()
	r.key("d")
	r.hears("No window is in front.")
	editor := d.edit("hello world")
	if found := d.result("screen"); found.Kind != "text" || found.Caption != "" || !strings.Contains(found.Speech, "hello world") {
		t.Errorf("%+v", found)
	}
	r.key("d")
	r.hears("Mousepad.", "hello world")
	r.forget()
	r.key("t")
	said := r.hears("Mousepad.", "\nhello world")

	r.key("v")
	d.await("the review", func() bool { return d.active() != editor && d.active() != "" })
	d.await("the copy", func() bool { return strings.HasPrefix(d.copied(d.active()), said) })
	d.run("xdotool", "key", "Escape")
	d.await("the focus to go back", func() bool { return d.active() == editor })

	d.run(program("descry-desktop"), sample("cat.jpg"))
	r.hears(" cat")
	d.run(program("descry"), "send", "quit")
	modelstest.Must(t, r.Wait())
	if said, err := exec.CommandContext(t.Context(), program("descry"), "send", "stop").CombinedOutput(); err == nil || !strings.Contains(string(said), "not running") {
		t.Errorf("%s, %v", said, err)
	}
}

func TestKeysWorkWithLocksAndLayoutsAndCanBeChanged(t *testing.T) {
	d := newDesktop(t)
	r := d.startResident()
	const usD, dvorakD = "40", "43" // key codes
	works := func(code string) {
		t.Helper()
		r.forget()
		d.run("xdotool", "sleep", "0.5", "keydown", "37", "keydown", "133", "key", code, "keyup", "133", "keyup", "37")
		r.hears("No window is in front.")
	}
	for _, lock := range []string{"Caps_Lock", "Num_Lock", "Caps_Lock", "Num_Lock"} {
		d.run("xdotool", "key", lock)
		works(usD)
	}
	for _, layout := range [][]string{{dvorakD, "us", "dvorak"}, {usD, "ru", ""}, {usD, "us", ""}} {
		d.run("setxkbmap", "-layout", layout[1], "-variant", layout[2])
		works(layout[0])
	}

	d.run(program("descry"), "keys", "set", "window", "Ctrl+Shift+F9")
	d.await("the new key", func() bool {
		r.forget()
		return strings.HasPrefix(r.last(), "Describe the window: Control Shift F9.")
	})
	d.run("xdotool", "key", "ctrl+shift+F9")
	r.hears("No window is in front.")

	d.run(program("descry"), "keys", "set", "window", "super+d") // Openbox shows the desktop with this.
	d.await("the clash", func() bool {
		return strings.Contains(modelstest.Read(t, r.log), "Another program has taken Super D, for Describe the window.")
	})
}

func TestTheClipboardGivesAPictureFilesOrAReason(t *testing.T) {
	d := newDesktop(t, allModels...)
	r := d.startResident()
	offer := func(kind, path string) *exec.Cmd {
		owner := d.start("xclip", "-quiet", "-selection", "clipboard", "-t", kind, path)
		d.await("the clipboard", func() bool {
			kinds, _ := exec.CommandContext(t.Context(), "xclip", "-o", "-selection", "clipboard", "-t", "TARGETS").Output() // It fails while that is empty.
			return strings.Contains(string(kinds), kind)
		})
		r.key("c")
		return owner
	}
	file := func(name, content string) string {
		return modelstest.Write(t, filepath.Join(t.TempDir(), name), content)
	}
	r.key("c")
	r.hears("The clipboard is empty.")
	offer("text/plain", file("text", "hello"))
	r.hears("The clipboard has no picture")
	offer("image/png", file("cut", "\x89PNG\r\n\x1a\n"))
	r.hears("What is on the clipboard is a PNG picture that is cut off")
	offer("image/jpeg", sample("coffee.jpg"))
	r.hears("Clipboard.\n", "coffee")
	d.run(program("descry"), "correct", sample("coffee.jpg"), "My morning espresso")
	if said := d.result("screen", "--target", "clipboard").Speech; !strings.Contains(said, "My morning espresso.") {
		t.Errorf("the console ignores a correction: %s", said)
	}
	cat := file("my cat #1.jpg", modelstest.Read(t, sample("cat.jpg")))
	owner := offer("text/uri-list", file("list", (&url.URL{Scheme: "file", Path: cat}).String()+"\r\n"))
	r.hears(" cat")
	modelstest.Must(t, owner.Process.Signal(syscall.SIGSTOP))
	r.key("c")
	r.hears("The program that holds the clipboard is not answering.")
}

func TestStartAtLoginStartsThisProgram(t *testing.T) {
	d := newDesktop(t)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("DESCRY_HOME", filepath.Join(t.TempDir(), `my "things" \ $HOME 100%`))
	d.run(program("descry"), "autostart", "on")
	entry := filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "autostart", "app.descry.Descry.desktop")
	d.start("sh", "-c", `gio launch "$0" && sleep 600`, entry)
	d.await("the program", func() bool { return exec.CommandContext(t.Context(), program("descry"), "send", "quit").Run() == nil })
	if said := d.run(program("descry"), "autostart", "off"); !strings.Contains(said, "does not start") {
		t.Error(said)
	}
}
