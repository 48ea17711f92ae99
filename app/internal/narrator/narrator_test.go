package narrator

import (
	"context"
	"image"
	"image/color"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"descry/app/internal/settings"
	"descry/models"
	"descry/models/modelstest"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	m.Run()
}

// ear is a view that shows nothing, and a mouth that passes on all that is said.
type ear struct {
	*testing.T
	said chan string
}

func (ear) Show(image.Image, string) {}
func (ear) Status(string)            {}
func (ear) Offer(Download)           {}
func (ear) Listed()                  {}
func (ear) Adopt()                   {}
func (ear) Flash(string)             {}
func (ear) Unflash() bool            { return false }

func (e ear) Speak(_ context.Context, text string) error {
	e.said <- text
	return nil
}

// next fails on any other speech than that expected, but for notices that depend on the machine's pace.
func (e ear) next(part string) string {
	e.Helper()
	for {
		select {
		case text := <-e.said:
			if strings.Contains(text, part) {
				return text
			} else if text != starting && text != welcome && text != stillLoading && !strings.HasPrefix(text, "Preparing") && !strings.HasPrefix(text, "Waiting") && !strings.HasPrefix(text, "Downloading") {
				e.Fatalf("heard %q, want %q", text, part)
			}
		case <-time.After(5 * time.Minute):
			e.Fatalf("silence, want %q", part)
		}
	}
}

// until passes over speech that has none of the parts.
func (e ear) until(parts ...string) string {
	e.Helper()
	for {
		if said := e.next(""); slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(said, part) }) {
			return said
		}
	}
}

func start(t *testing.T, store *models.Store) (*Narrator, ear) {
	t.Helper()
	heard := ear{t, make(chan string, 100)}
	n := New(Config{Store: store, Settings: settings.Defaults(), Device: "cpu", View: heard, Output: heard, Log: func(string) {}})
	t.Cleanup(func() { modelstest.Must(t, n.Close()) })
	n.Start(nil, false)
	return n, heard
}

func sample(name string) string { return modelstest.Root("assets", "samples", name) }

func TestEveryRequestEndsInAResultOrAReasonAndTheNewestWins(t *testing.T) {
	n, heard := start(t, modelstest.Store(t, models.DefaultCaptioner, models.Sorter))
	heard.next(ready)
	n.Repeat()
	heard.next(nothingYet)

	n.Describe([]string{sample("rocket.jpg"), sample("rocket.jpg")})
	n.Describe([]string{modelstest.Write(t, filepath.Join(t.TempDir(), "empty.png"), ""), sample("cat.jpg")})
	heard.next("empty.png is empty.")
	last := heard.next("cat.jpg: ")

	n.Describe([]string{sample("coffee.jpg")})
	n.Stop()
	n.working.Wait()
	n.Repeat()
	heard.next(last)
	var clipboard string
	n.Copy(func(text string) { clipboard = text })
	if heard.next(Copied); clipboard != last {
		t.Errorf("copied %q", clipboard)
	}

	n.ChangeRate(1)
	heard.next("Rate 1.25.")
	if stored, err := settings.Load(n.config.Store.Folders()); stored.Rate != 1.25 {
		t.Errorf("stored %+v, %v", stored, err)
	}
}

func TestTheLastPictureCanBeReadAndAskedAbout(t *testing.T) {
	n, heard := start(t, modelstest.Store(t, models.DefaultCaptioner, models.Sorter, modelstest.Reader))
	heard.next(ready)
	n.Ask("Is there a cat?")
	heard.next(nothingYet)
	n.Describe([]string{modelstest.NewPage(t, 500, 200).Write(20, 20, 24, "Platform 4\nDeparts 10:35").Save("board.png")})
	heard.next(".")
	heard.next(`It says: "Platform 4, Departs 10:35".`)
	n.Ask("Which platform?")
	heard.next(`It says: "Platform 4".`)
	n.Read()
	heard.next("Platform 4")
	heard.next("Departs 10:35")
}

func TestAStepTooManyDoesNotLoseThePicture(t *testing.T) {
	n, heard := start(t, modelstest.Store(t, models.DefaultCaptioner, models.Sorter, modelstest.Reader))
	heard.next(ready)
	n.Describe([]string{modelstest.Bill(t).Paste(image.Rect(60, 400, 420, 670), "cat.jpg").Save("letter.png")})
	heard.until("Northern Water")
	n.working.Wait()
	n.Stop()
	n.Step(-1)
	n.Step(-1)
	if said := heard.until(" cat", noPicture(false)); said == noPicture(false) {
		t.Fatal(said)
	}
	n.working.Wait()
	n.Step(-1)
	heard.until(noPicture(false))
}

func TestCaptionsDoNotWaitForTheSorterAndSaySo(t *testing.T) {
	asked, release := make(chan struct{}, 1), make(chan struct{})
	hub := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		select {
		case asked <- struct{}{}:
		default:
		}
		<-release
	}))
	defer hub.Close()
	defer close(release)
	t.Setenv("HF_ENDPOINT", hub.URL)
	n, heard := start(t, modelstest.Store(t, models.DefaultCaptioner))
	heard.next(ready)
	heard.next("to fetch 879 megabytes") // with the voice
	n.Download()
	<-asked
	n.Describe([]string{sample("cat.jpg")})
	heard.next("This caption is unchecked.")
}

func TestTheFirstRunAsksBeforeDownloadingAndSaysWhyThatFailed(t *testing.T) {
	hub := httptest.NewServer(http.NotFoundHandler())
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	n, heard := start(t, modelstest.Store(t))
	heard.next("to fetch 1.9 gigabytes")
	n.Describe([]string{sample("cat.jpg")})
	heard.next("Press Download")
	n.working.Wait()
	n.Download()
	heard.next("Speaking with espeak-ng")
	heard.next("The download of smolvlm-500m stopped")
}

func TestDownloadProgressIsSeldomEnoughToListenTo(t *testing.T) {
	var progress StoreProgress
	var said []string
	for tenths := range int64(300) {
		step := models.Progress{Model: "voice", Done: tenths * 1e6, Total: 300e6}
		if text := progress.Next(step, time.UnixMilli(100*tenths)); text != "" {
			said = append(said, text)
		}
	}
	if got := strings.Join(said, " "); got != "Downloading voice, 300 megabytes. 33 percent. 66 percent." {
		t.Error(got)
	}
}

func TestColourNames(t *testing.T) {
	for want, c := range map[string]color.NRGBA{
		"black": {R: 9, G: 9, B: 12}, "white": {R: 250, G: 248, B: 245}, "grey": {R: 128, G: 128, B: 128}, "red": {R: 220, G: 20, B: 30},
		"brown": {R: 139, G: 69, B: 19}, "orange": {R: 255, G: 140}, "yellow": {R: 255, G: 255}, "green": {G: 128}, "blue": {B: 128}, "purple": {R: 128, B: 128},
	} {
		if got := colourName(c); got != want {
			t.Errorf("%v is called %s", c, got)
		}
	}
}
