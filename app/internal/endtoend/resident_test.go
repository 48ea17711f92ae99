package endtoend

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/disintegration/imaging"

	"descry/app/internal/narrator"
	"descry/models"
	"descry/models/modelstest"
)

var allModels = []string{models.DefaultCaptioner, models.DefaultVoice, models.Sorter, modelstest.Reader}

// running is the desktop program, waiting for keys.
type running struct {
	desktop
	*exec.Cmd
	log string
}

func (d desktop) startResident() running {
	d.Helper()
	log := filepath.Join(d.TempDir(), "log")
	r := running{d, d.start("sh", "-c", `exec "$0" --background 2>"$1"`, program("descry-desktop"), log), log}
	d.await("the keys", func() bool {
		d.key("h")
		return strings.HasPrefix(r.last(), "Describe the window: Control Super D.")
	})
	return r
}

// key presses a global key.
func (d desktop) key(letter string) {
	d.Helper()
	d.run("xdotool", "key", "ctrl+super+"+letter)
}

func (r running) last() string {
	said, _ := exec.CommandContext(r.Context(), program("descry"), "last").Output() // It fails until the program has started.
	return strings.TrimSpace(string(said))
}

// hears waits for a result that has all the parts.
func (r running) hears(parts ...string) (said string) {
	r.Helper()
	defer func() { r.Logf("heard %q", said) }()
	r.await(fmt.Sprintf("%q", parts), func() bool {
		said = r.last()
		for _, part := range parts {
			if !strings.Contains(said, part) {
				time.Sleep(200 * time.Millisecond)
				return false
			}
		}
		return true
	})
	return said
}

// forget replaces the last result, so that the next is known to be new.
func (r running) forget() {
	r.Helper()
	r.run(program("descry"), "send", "keys")
}

// child returns the process that runs the models.
func (r running) child() (process *os.Process) {
	r.Helper()
	r.await("the child process", func() bool {
		found, _ := exec.CommandContext(r.Context(), "pgrep", "-P", strconv.Itoa(r.Process.Pid), "-f", "child models").Output() // It fails with none.
		if id, err := strconv.Atoi(strings.TrimSpace(string(found))); err == nil {
			process, _ = os.FindProcess(id)
		}
		return process != nil
	})
	return process
}

func (d desktop) active() string {
	found, _ := exec.CommandContext(d.Context(), "xdotool", "getactivewindow").Output() // It fails with none.
	return strings.TrimSpace(string(found))
}

func (d desktop) result(args ...string) (result narrator.Result) {
	d.Helper()
	output, err := exec.CommandContext(d.Context(), program("descry"), append(args, "--json", "--device", "cpu")...).Output()
	modelstest.Must(d, err, json.Unmarshal(output, &result))
	d.Logf("%s: %s", args, result.Speech)
	return result
}

// show opens a picture in a viewer that has no accessibility tree, and follows changes to the file.
func (d desktop) show(path string) string {
	d.Helper()
	d.start("feh", "--title", "Viewer", "--reload", "0.2", path)
	window := d.window("Viewer", "0")
	d.run("xdotool", "windowactivate", "--sync", window, "sleep", "1")
	return window
}

func (d desktop) edit(text string) string {
	d.Helper()
	d.start("mousepad", "--disable-server", modelstest.Write(d, filepath.Join(d.TempDir(), "note.txt"), text))
	window := d.window(".*note.txt - Mousepad", "100")
	d.run("xdotool", "windowactivate", "--sync", window, "sleep", "1")
	return window
}

// photos are where the page has them, from its own corner.
var photos = []struct {
	name, subject string
	box           image.Rectangle
}{
	{"cat.jpg", "cat", image.Rect(20, 130, 340, 370)}, {"coffee.jpg", "coffee", image.Rect(380, 130, 700, 370)}, {"rocket.jpg", "rocket", image.Rect(740, 130, 1060, 370)},
}

// browse opens a page of text, three photos with no alt text, and some more markup. It returns the browser, and the photos' folder.
func (d desktop) browse(more string, flags ...string) (*exec.Cmd, string) {
	d.Helper()
	dir := d.TempDir()
	page := []string{`<title>Notebook</title><style>body{margin:0;font:18px sans-serif} body>*{position:absolute;margin:0}</style>
		<div style="width:4px;height:4px;background:#f0f"></div><h1 style="left:20px;top:20px">Field notebook</h1>
		<p style="left:20px;top:80px">These were taken on a long trip in the spring, and have not been edited since.</p>`, more}
	for _, photo := range photos {
		modelstest.Must(d, imaging.Save(imaging.Fill(modelstest.Sample(d, photo.name), photo.box.Dx(), photo.box.Dy(), imaging.Center, imaging.Lanczos), filepath.Join(dir, photo.subject+".png")))
		page = slices.Insert(page, len(page)-1, fmt.Sprintf(`<img src="%s.png" style="left:%dpx;top:%dpx">`, photo.subject, photo.box.Min.X, photo.box.Min.Y))
	}
	profile, err := os.MkdirTemp(os.Getenv("XDG_RUNTIME_DIR"), "chromium") // The browser is still writing to it as the test ends.
	modelstest.Must(d, err)
	browser := d.start("sh", slices.Concat([]string{"-c", `exec chromium "$@" 2>/dev/null`, "-"}, flags, []string{
		"--no-sandbox", "--test-type", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--password-store=basic", "--start-maximized", "--user-data-dir=" + profile, modelstest.Write(d, filepath.Join(dir, "page.html"), strings.Join(page, "\n")),
	})...)
	d.await("the browser", func() bool {
		title, _ := exec.CommandContext(d.Context(), "xdotool", "getactivewindow", "getwindowname").Output() // It fails with none.
		return strings.HasPrefix(string(title), "Notebook")
	})
	time.Sleep(3 * time.Second) // for it to paint
	return browser, dir
}

// corner finds the mark at the page's corner, in a capture.
func (d desktop) corner(capture string) image.Point {
	d.Helper()
	pixels, err := imaging.Open(capture)
	modelstest.Must(d, err)
	for at := range pixels.Bounds().Dx() * pixels.Bounds().Dy() {
		if p := image.Pt(at%pixels.Bounds().Dx(), at/pixels.Bounds().Dx()); color.NRGBAModel.Convert(pixels.At(p.X, p.Y)) == (color.NRGBA{R: 255, B: 255, A: 255}) {
			return p
		}
	}
	d.Fatal("the page is not in the capture")
	return image.Point{}
}
