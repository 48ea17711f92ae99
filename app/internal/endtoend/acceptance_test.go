//go:build acceptance

package endtoend

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"descry/captioner/metrics"
	"descry/models"
	"descry/models/modelstest"
)

func TestAcceptanceOfWhatWhisperHears(t *testing.T) {
	d := newDesktop(t, allModels...)
	window, _, sound := d.dropACat()
	caption, heard := d.copied(window), modelstest.Peer[string](t, "whisper_text.py", modelstest.Write(t, filepath.Join(t.TempDir(), "sound"), string(sound)))
	scores, err := metrics.Score([]metrics.Item{{Candidate: heard, References: []string{caption}}})
	if t.Logf("the caption is %q, and Whisper heard %q", caption, heard); err != nil || scores.ROUGEL < 0.8 {
		t.Errorf("they agree by %v, %v", scores.ROUGEL, err)
	}
}

// peak runs descry, and returns its peak memory in gigabytes.
func (d desktop) peak(args ...string) float64 {
	d.Helper()
	running := d.start(program("descry"), args...)
	modelstest.Must(d, running.Wait())
	usage, _ := running.ProcessState.SysUsage().(*syscall.Rusage)
	return float64(usage.Maxrss) * 1024 / 1e9
}

func TestAcceptanceOfMemory(t *testing.T) {
	d := newDesktop(t, models.DefaultVoice, modelstest.Reader)
	d.run(program("descry"), "models", "import", models.DefaultCaptioner, filepath.Dir(modelstest.File(t, models.DefaultCaptioner, "config.json")))
	d.run(program("descry"), "models", "import", models.Sorter, filepath.Dir(modelstest.File(t, models.Sorter, "model.safetensors")))
	photos := modelstest.Photos(t, 100)
	exporting := d.peak("describe", photos[0])
	few := d.peak(append([]string{"describe", "--speak"}, photos[:10]...)...)
	many := d.peak(append([]string{"describe"}, slices.Repeat(photos, 3)...)...)
	pages := d.peak("describe", "--wav", filepath.Join(t.TempDir(), "said.wav"), photos[0], modelstest.Shared(t, "screenshots", "documents"), modelstest.Shared(t, "screenshots", "apps"))
	t.Logf("%.2f GB exporting, %.2f speaking 10 pictures, %.2f describing 300, %.2f speaking large pages", exporting, few, many, pages)
	if exporting > 2.5 || max(few, many) > 1.5 || many > 1.1*few || pages > 2 {
		t.Error("that is too much")
	}
}

func TestAcceptanceOfAKillWhileExporting(t *testing.T) {
	d := newDesktop(t)
	d.run(program("descry"), "models", "import", "small", filepath.Dir(modelstest.File(t, "smolvlm-256m", "config.json")))
	running := d.start(program("descry"), "describe", "--model", "small", sample("cat.jpg"))
	d.await("the export", func() bool {
		files, _ := os.ReadDir(filepath.Join(os.Getenv("DESCRY_HOME"), "cache", "derived", "small", "cpu-int8.partial"))
		return len(files) > 0
	})
	time.Sleep(100 * time.Millisecond)
	modelstest.Must(t, running.Process.Kill())
	if said := d.run(program("descry"), "describe", "--model", "small", sample("cat.jpg")); !strings.Contains(said, "Preparing") || !strings.Contains(said, " cat") {
		t.Error(said)
	}
}

func TestAcceptanceOfAPagesScreenshotInAViewer(t *testing.T) {
	d := newDesktop(t, allModels...)
	r, capture := d.startResident(), filepath.Join(t.TempDir(), "page.png")
	browser, _ := d.browse("")
	d.findsThePhotos(capture)
	modelstest.Must(t, browser.Cancel())
	d.show(capture)
	d.findsThePhotos(filepath.Join(t.TempDir(), "viewer.png"))
	r.stepsThroughThePhotos("Feh")
}

func TestAcceptanceOfAltTextAndWhatIsOffScreen(t *testing.T) {
	d := newDesktop(t, allModels...)
	r := d.startResident()
	// At this scale the page's pixels are not the screen's, and the third photo is cut by the window's edge.
	d.browse(`<a href="#" style="left:20px;top:390px"><img src="cat.png" width="120" alt="Our mascot"></a>
		<img src="rocket.png" style="top:3000px" alt="Launch day">`, "--force-device-scale-factor=1.25")
	d.run("xdotool", "key", "Tab", "sleep", "1")
	d.run(program("descry"), "send", "focus")
	r.hears("Chromium.\n", "cat", "At the bottom left. Its author's text is: Our mascot.")
	r.key("p")
	r.hears("3 of 5: ", "rocket", "partly off screen")
	r.key("n")
	r.key("n")
	r.hears("5 of 5: This picture is off screen.", "Its author's text is: Launch day.")
	r.key("d")
	if said := r.hears("Chromium, 5 pictures, 1 off screen.", "4: "); strings.Count(said, "author") > 1 || strings.Contains(said, "Launch") {
		t.Error(said)
	}
}
