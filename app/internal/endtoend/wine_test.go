//go:build acceptance

package endtoend

import (
	"bytes"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"descry/app/internal/release"
	"descry/app/internal/screen"
	"descry/models"
	"descry/models/modelstest"
)

// wine is a new Windows, in which the installer has been run.
type wine struct {
	desktop
	prefix, installed string
}

func newWine(t *testing.T) wine {
	t.Helper()
	w := wine{desktop: newDesktop(t, models.DefaultCaptioner, models.DefaultVoice, models.Sorter), prefix: t.TempDir()}
	w.installed = filepath.Join(w.prefix, "drive_c", "Программы", "Descry")
	for name, value := range map[string]string{
		"WINEPREFIX": w.prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d", "LC_ALL": "C.UTF-8", "DESCRY_ONNXRUNTIME": "",
		"DESCRY_HOME": onDrive(os.Getenv("DESCRY_HOME")),
	} {
		t.Setenv(name, value)
	}
	w.run("make", "-C", modelstest.Root(), "package-windows")
	t.Cleanup(func() { _ = exec.Command("wineserver", "-k").Run() }) // It may have ended.
	// Its services would keep our pipe open.
	w.run("sh", "-c", "exec >/dev/null 2>&1; wineserver -p && wine winecfg -v win10 && wineboot")
	w.compile("prng.c", filepath.Join(w.prefix, "drive_c/windows/system32/bcryptprimitives.dll"), "-shared")
	w.run("wine", modelstest.Root("dist", "descry-"+release.Version+"-windows-amd64-setup.exe"), "/S", `/D=C:\Программы\Descry`)
	return w
}

func onDrive(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

func (w wine) compile(source, program string, flags ...string) {
	w.Helper()
	w.run("x86_64-w64-mingw32-gcc-posix", append([]string{"testdata/wine/" + source, "-o", program, "-luuid", "-loleacc", "-lole32", "-loleaut32", "-lrpcrt4"}, flags...)...)
}

// listen starts one of the programs in testdata.
func (w wine) listen(name string) *listener {
	w.Helper()
	program := filepath.Join(w.TempDir(), name+".exe")
	w.compile(name+".c", program)
	w.start("sh", "-c", `exec wine "$0" >"$1"`, program, modelstest.Write(w, program+".log", ""))
	return &listener{desktop: w.desktop, log: program + ".log", pattern: regexp.MustCompile(`(.*)\n`)}
}

func (w wine) says(wanted string, args ...string) {
	w.Helper()
	said := w.run("wine", append([]string{filepath.Join(w.installed, "descry.exe")}, args...)...)
	if w.Logf("%q: %s", args, said); !strings.Contains(said, wanted) {
		w.Errorf("%q is missing", wanted)
	}
}

func (w wine) startDesktop(args ...string) *exec.Cmd {
	w.Helper()
	return w.start("wine", append([]string{filepath.Join(w.installed, "descry-desktop.exe")}, args...)...)
}

func (w wine) quit(running *exec.Cmd) {
	w.Helper()
	w.says("", "send", "quit")
	if err := running.Wait(); !running.ProcessState.Success() { // Wine's own programs may keep its pipe open.
		w.Fatal(err)
	}
}

func TestAcceptanceOfWindowsUnderWine(t *testing.T) {
	w := newWine(t)
	w.useTheConsole()
	unzipped := wine{w.desktop, w.prefix, filepath.Join(t.TempDir(), "Descry")}
	w.run("unzip", "-q", modelstest.Root("dist", "descry-"+release.Version+"-windows-amd64.zip"), "-d", filepath.Dir(unzipped.installed))
	unzipped.says("coffee", "describe", onDrive(sample("coffee.jpg")))
	nvda := w.listen("nvda")
	nvda.hears("listening")
	w.useTheWindow(nvda)

	t.Setenv("LD_LIBRARY_PATH", filepath.Dir(modelstest.Write(t, filepath.Join(t.TempDir(), "libGL.so.1"), ""))) // which leaves no OpenGL
	running := w.startDesktop()
	nvda.hears("window needs OpenGL")
	w.useTheKeys(nvda)
	w.quit(running)

	w.run("wine", filepath.Join(w.installed, "uninstall.exe"), "/S")
	w.await("the uninstaller", func() bool {
		_, err := os.Stat(w.installed)
		return err != nil
	})
}

func (w wine) useTheConsole() {
	sound := filepath.Join(w.TempDir(), "said.wav")
	w.says(release.Version, "--version")
	for _, voice := range []string{"espeak-ng", models.DefaultVoice} {
		if w.says("", "say", "--voice", voice, "--wav", onDrive(sound), "Hello there."); !loud([]byte(modelstest.Read(w, sound))[100:]) {
			w.Errorf("%s made no sound", voice)
		}
	}
	speakers := w.record()
	w.says(" cat", "describe", "--speak", "file:///Z:"+sample("cat.jpg"))
	if _, seconds := speakers.utterance(); seconds < 1 {
		w.Errorf("there were %v seconds of sound", seconds)
	}
	w.says("close-up of a cat", "read", onDrive(modelstest.Root("docs", "window.jpg")))
	// Wine's own fonts are not in its Fonts folder, where resvg looks.
	w.run("cp", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", filepath.Join(w.prefix, "drive_c", "windows", "Fonts"))
	drawing := modelstest.Write(w, filepath.Join(w.TempDir(), "Sign [1].SVG"),
		`<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200"><text x="40" y="110" font-family="DejaVu Sans" font-size="28">Closed on Mondays</text></svg>`)
	w.says("Closed on Mondays", "read", onDrive(filepath.Dir(drawing))+`\sign [*.svg`)
	w.says("Descry starts at login", "autostart", "on")
	if value := w.run("wine", "reg", "query", `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`); !strings.Contains(value, `descry-desktop.exe" --background`) {
		w.Error(value)
	}
	w.says("does not start", "autostart", "off")
}

func (w wine) useTheWindow(nvda *listener) {
	running := w.startDesktop()
	window := w.window("Descry", "0")
	nvda.hears("speak Welcome to Descry", "braille Welcome")
	modelstest.Must(w, w.startDesktop(onDrive(sample("rocket.jpg"))).Wait()) // It hands over to the first.
	nvda.hears("rocket")
	tree := w.listen("msaa")
	tree.hears("node Descry, client", "node Settings, push button:", "node Description, text, focused: A", "rocket", "walked")
	w.press(window, "Right")
	nvda.hears("speak")
	w.press(window, "ctrl+4")
	tree.hears("focus Voice, slider, focused: Natural")
	w.press(window, "ctrl+1", "ctrl+o")
	w.enter(w.window("Open pictures", "0"), onDrive(sample("coffee.jpg")))
	nvda.hears("coffee")
	w.says("NVDA is running", "doctor")
	w.useThePanel(window, nvda)
	w.quit(running)
}

func (w wine) useThePanel(window string, nvda *listener) {
	w.press(window, "ctrl+4", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "space", "ctrl+1")
	foot := func() []byte {
		shot, err := screen.Capture(w.Context(), screen.Target{Kind: screen.Rectangle, Area: image.Rect(1100, 780, 1280, 800)}, nil)
		modelstest.Must(w, err)
		return shot.Pixels.Pix
	}
	bare := foot()
	w.press(window, "ctrl+shift+super+t")
	nvda.hears("Descry desktop.")
	w.await("the panel", func() bool { return !bytes.Equal(foot(), bare) })
	if w.active() != window {
		w.Error("the panel took the focus")
	}
	w.says("", "send", "stop")
	w.await("the panel to go", func() bool { return bytes.Equal(foot(), bare) })
}

// useTheKeys needs one of Wine's own windows in front, since it sees keys nowhere else.
func (w wine) useTheKeys(nvda *listener) {
	text := modelstest.Write(w, filepath.Join(w.TempDir(), "note.txt"), strings.Repeat("\r\n  The parcel arrives on Thursday morning.\r\n", 3))
	w.start("wine", "notepad", onDrive(text))
	notepad := w.window("note.txt - Notepad", "50")
	w.press(notepad, "ctrl+shift+super+h")
	nvda.hears("Describe the window: Control Shift Windows D.")
	w.press(notepad, "ctrl+shift+super+t")
	nvda.hears("arrives on Thursday")
	w.start("xclip", "-quiet", "-selection", "clipboard", "-t", "image/png", modelstest.Root("assets", "icon.png"))
	w.press(notepad, "sleep", "2", "key", "ctrl+shift+super+c")
	nvda.hears("Clipboard.", " eye")
}
