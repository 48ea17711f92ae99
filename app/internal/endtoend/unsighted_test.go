package endtoend

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"descry/models"
	"descry/models/modelstest"
)

// holdingHub uninstalls the sorter, and serves its real files. It stalls in its first try at the large one, and reports how a later try asked for that.
func (d desktop) holdingHub() (stalled *atomic.Bool, resumedFrom *atomic.Value) {
	d.Helper()
	const weights = "model.safetensors"
	dir := filepath.Dir(modelstest.File(d, models.Sorter, weights))
	modelstest.Must(d, os.Remove(filepath.Join(os.Getenv("DESCRY_HOME"), "models", models.Sorter)))
	stalled, resumedFrom = new(atomic.Bool), new(atomic.Value)
	var asked atomic.Bool
	hub := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		name := path.Base(request.URL.Path)
		if name != weights || asked.Swap(true) {
			if name == weights {
				resumedFrom.Store(request.Header.Get("Range"))
			}
			http.ServeFile(out, request, filepath.Join(dir, name))
		} else if file, err := os.Open(filepath.Join(dir, name)); err == nil {
			_, _ = io.CopyN(out, file, 50_000_000) // The test fails later if this does.
			_ = file.Close()
			stalled.Store(true)
			<-request.Context().Done()
		}
	}))
	d.Cleanup(hub.Close)
	d.Setenv("HF_ENDPOINT", hub.URL)
	return stalled, resumedFrom
}

func (d desktop) enter(window, text string) {
	d.Helper()
	d.run("xdotool", "windowactivate", "--sync", window, "type", "--delay", "40", text)
	d.press(window, "Return")
}

// journey is what a new user does once the models are in, by keys alone. Each of felt gets the results too.
func (d desktop) journey(window string, ear *listener, felt ...*listener) {
	d.Helper()
	everywhere := func(parts ...string) {
		d.Helper()
		for _, one := range append(felt, ear) {
			one.hears(parts...)
		}
	}
	d.press(window, "ctrl+l")
	everywhere("Path of a picture or folder")
	d.enter(window, sample("cat.jpg"))
	caption := regexp.MustCompile(`\w[\w -]+ cat`).FindString(running{desktop: d}.hears(" cat")) // Its words vary with the CPU.
	everywhere(caption)

	d.press(window, "ctrl+k")
	everywhere("Question about the picture")
	d.enter(window, "Is there a bus?")
	everywhere("No")

	d.press(window, "ctrl+4")
	everywhere("Voice", "Natural")
	d.press(window, "Tab")
	everywhere("Rate")
	d.press(window, "End")
	everywhere("6")
	if stored := modelstest.Read(d, filepath.Join(models.UserFolders().Config, "settings.json")); !strings.Contains(stored, `"rate": 6`) {
		d.Error(stored)
	}

	d.press(window, "ctrl+f")
	everywhere("Search the history")
	d.enter(window, "cat")
	everywhere("Is there a bus")
	d.press(window, "Down")
	everywhere(caption)
	d.press(window, "F1")
	everywhere("You are in the History view")
}

func TestWithOrcaFromTheFirstRunToTheHistory(t *testing.T) {
	d := newDesktop(t, models.DefaultCaptioner, models.Sorter, modelstest.Reader)
	stalled, _ := d.holdingHub()
	speech, braille := d.startOrca()
	own := d.overhear()
	d.start(program("descry-desktop"))
	window := d.window("Descry", "0")
	speech.hears("Welcome to Descry", "to fetch 815 megabytes") // with no voice among them
	braille.hears("Description")
	d.press(window, "ctrl+d")
	d.await("the download", stalled.Load)
	d.press(window, "ctrl+d")
	speech.hears("The download is paused")
	d.press(window, "ctrl+d")
	speech.hears("The download is done")
	d.press(window, "ctrl+e")
	speech.hears("Sample", "A cup of coffee")
	braille.hears("Sample", "coffee")

	for _, move := range [][2]string{{"key Right", "a"}, {"key Down", "cup of coffee"}, {"keydown ctrl key Right sleep 1 key Right sleep 1 keyup ctrl", "cup"}} {
		speech.passed = len(speech.all())
		d.run("xdotool", strings.Fields(move[0])...)
		speech.hears(move[1])
	}
	d.journey(window, speech, braille)
	if said := own.all(); said != "" {
		t.Errorf("a second voice said %q", said)
	}
}

func TestWithNoScreenReaderFromTheFirstRunToTheHistory(t *testing.T) {
	d := newDesktop(t, allModels...)
	d.hurry()
	stalled, resumedFrom := d.holdingHub()
	ear, speakers := d.overhear(), d.record()
	first := d.start(program("descry-desktop"))
	window := d.window("Descry", "0")
	ear.hears("Welcome to Descry", "to fetch 815 megabytes")
	if !loud(speakers.unread()) {
		t.Error("the welcome made no sound")
	}
	d.press(window, "ctrl+d")
	d.await("the download", stalled.Load)
	time.Sleep(time.Second)
	modelstest.Must(t, first.Cancel())
	_ = first.Wait() // It has been killed.

	d.start(program("descry-desktop"))
	window = d.window("Descry", "0")
	d.await("the download to go on unasked", func() bool { return resumedFrom.Load() != nil })
	if from := resumedFrom.Load(); from == "" {
		t.Error("it began again")
	}
	ear.hears("The download is done")
	d.press(window, "ctrl+e")
	ear.hears("Sample", "coffee")
	d.press(window, "ctrl+k")
	for _, letter := range [][2]string{{"X", "capital X"}, {"space", "space"}, {"BackSpace", "space"}, {"BackSpace", "capital X"}} {
		d.press(window, letter[0])
		ear.hears(letter[1])
	}
	d.journey(window, ear)

	d.press(window, "ctrl+4", "Tab", "Tab", "Tab")
	ear.hears("Speak the controls")
	d.press(window, "space")
	ear.hears("The controls are no longer spoken")
	d.press(window, "Tab", "sleep", "1", "key", "F1")
	if ear.hears("You are in the Settings view"); strings.Contains(ear.all(), "Type size, slider") {
		t.Error("a control was spoken after that was switched off")
	}
}
