package cli

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-audio/wav"
	"golang.org/x/text/encoding/unicode"

	"descry/app/internal/narrator"
	"descry/models"
	"descry/models/modelstest"
)

// user has a home, and perhaps something to type or pipe in.
type user struct {
	*testing.T
	home, input string
	atTerminal  bool
}

func newUser(t *testing.T, installed ...string) user {
	t.Helper()
	return user{T: t, home: modelstest.Home(t, installed...)}
}

func (u user) run(status int, args ...string) (stdout, stderr string) {
	u.Helper()
	var out, faults strings.Builder
	console := Console{In: strings.NewReader(u.input), Out: &out, Err: &faults, Interactive: u.atTerminal, Folders: models.FoldersIn(u.home)}
	if got := Run(u.Context(), console, args); got != status {
		u.Fatalf("%q exits %d, want %d:\n%s%s", args, got, status, &out, &faults)
	}
	return out.String(), faults.String()
}

func (u user) hears(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func sample(name string) string { return modelstest.Root("assets", "samples", name) }

func decode[T any](t *testing.T, line string) (value T) {
	t.Helper()
	modelstest.Must(t, json.Unmarshal([]byte(line), &value))
	return value
}

func secondsOf(t *testing.T, path string) float64 {
	t.Helper()
	sound, err := wav.NewDecoder(strings.NewReader(modelstest.Read(t, path))).FullPCMBuffer()
	modelstest.Must(t, err)
	return float64(len(sound.Data)) / float64(sound.Format.SampleRate)
}

func TestWrongUsageExitsTwo(t *testing.T) {
	for _, line := range []string{
		"", "paint", "describe", "describe --colour x", "describe --device gpu x", "describe --beam 0 x", "describe --alternatives 99 x", "say --rate 9 x",
		"models", "models import ../x y", "train --data x", "train --data x --name y --arch other", "train --data x --name y --lr NaN",
		"train --data x --name y --from z --width 8", "eval --data x --split other", "score --candidates x",
		"teach Juno", "things", "correct x", "compare", "train --name y --arch adapter --encoder siglip", "train --name y --compare -1",
	} {
		u := newUser(t)
		_, said := u.run(WrongUsage, strings.Fields(line)...)
		u.hears(said, "--help")
	}
}

func TestDescribeDoesTheGoodFilesAndNamesTheBad(t *testing.T) {
	u, dir, cat := newUser(t, models.DefaultCaptioner, models.DefaultVoice), t.TempDir(), modelstest.Read(t, sample("cat.jpg"))
	for name, content := range map[string]string{"1.jpg": "", "2.jpg": cat[:len(cat)/2], "3\x1b[2J.png": "words", "4.png": cat} {
		modelstest.Write(t, filepath.Join(dir, name), content)
	}
	sound := filepath.Join(t.TempDir(), "out.wav")
	u.input = modelstest.Read(t, sample("coffee.jpg"))
	out, said := u.run(Failed, "describe", "--json", "--wav", sound, dir, "absent.jpg", "-")
	u.hears(said, "Using the ", "1.jpg is empty.", "2.jpg is a JPEG picture that is cut off or damaged.", "3 [2J.png is not a picture.", "absent.jpg was not found.")

	lines := strings.Split(strings.TrimSpace(out), "\n")
	failure, result := decode[narrator.Failure](t, lines[0]), decode[narrator.Result](t, lines[3])
	if len(lines) != 6 || failure.Error == "" || result.Kind != "picture" || result.Width != 451 || result.Height != 300 || result.Model != models.DefaultCaptioner || secondsOf(t, sound) < 10 {
		t.Errorf("%s and %v seconds of speech", out, secondsOf(t, sound))
	}
	u.hears(result.Speech, "4.png: ", "cat", "unchecked")
	u.hears(lines[5], "coffee")
}

func TestReadNeedsNoModel(t *testing.T) {
	u, sound := newUser(t), filepath.Join(t.TempDir(), "out.wav")
	out, _ := u.run(Done, "read", "--json", "--wav", sound, modelstest.Bill(t).Save("bill.png"))
	result := decode[narrator.Result](t, out)
	u.hears(result.Text, "Northern Water\nDear customer,\n", "\nAmount due $84.17\n")
	u.hears(result.Speech, "covers the water that you used", "\nAmount due, $84.17\n")
	if result.Kind != "text" || result.Model != "tesseract" || secondsOf(t, sound) < 15 {
		t.Errorf("%s and %v seconds of speech", out, secondsOf(t, sound))
	}
	out, _ = u.run(Done, "read", sample("cat.jpg"), modelstest.NewPage(t, 40, 40).Save("white.png"))
	u.hears(out, "cat.jpg: I found no text", "white.png: A blank picture, all white.")
}

func TestAsk(t *testing.T) {
	u := newUser(t, models.DefaultCaptioner, models.Sorter, modelstest.Reader)
	out, _ := u.run(Done, "ask", "--json", modelstest.Bill(t).Save("bill.png"), "How much do I owe?")
	if got := decode[narrator.Result](t, out); got.Speech != `It says: "Amount due, $84.17".` || got.Kind != "text" {
		t.Error(out)
	}
	for want, question := range map[string]string{"empty": " ?", "at most 500": strings.Repeat("why ", 200)} {
		_, said := u.run(WrongUsage, "ask", sample("cat.jpg"), question)
		u.hears(said, want)
	}
}

func TestNothingIsDownloadedWithoutAgreement(t *testing.T) {
	var requests atomic.Int64
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	for _, test := range []struct {
		typed, flag, want string
		requests          int64
	}{
		{"", "--json", "1.0 gigabytes, run: descry models pull", 0},
		{"n\n", "--json", "Download 1.0 gigabytes now?", 0},
		{"Y\n", "--json", "403", 1},
		{"", "--yes", "403", 1},
	} {
		u := newUser(t)
		u.input, u.atTerminal = test.typed, test.typed != ""
		_, said := u.run(Failed, "describe", test.flag, sample("cat.jpg"))
		if u.hears(said, test.want); requests.Swap(0) != test.requests {
			t.Errorf("%+v made other requests", test)
		}
	}
}

func TestANamedDeviceThatFailsIsAnError(t *testing.T) {
	u := newUser(t, models.DefaultCaptioner)
	_, said := u.run(Failed, "describe", "--device", "cuda:99", sample("cat.jpg"))
	u.hears(said, "cuda:99 is not available")
}

func TestSayUsesESpeakUntilThereIsAVoice(t *testing.T) {
	u, sound := newUser(t), filepath.Join(t.TempDir(), "out.wav")
	_, said := u.run(Done, "say", "--wav", sound, "A cat sits on a sofa.")
	u.hears(said, "espeak-ng")
	normal := secondsOf(t, sound)
	if u.run(Done, "say", "--wav", sound, "--rate", "3", "A cat sits on a sofa."); normal < 1 || secondsOf(t, sound) > normal/2.5 {
		t.Errorf("%v seconds, and %v at rate 3", normal, secondsOf(t, sound))
	}
	u.input, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("A cat sits on a sofa.\r\n")
	if u.run(Done, "say", "--wav", sound, "-"); secondsOf(t, sound) != normal {
		t.Errorf("%v seconds, and %v from Notepad's Unicode", normal, secondsOf(t, sound))
	}
	u.input = strings.Repeat("a", maxText+1)
	_, said = u.run(Failed, "say", "--wav", sound, "-")
	u.hears(said, "limit")
}

func TestScore(t *testing.T) {
	u := newUser(t)
	out, _ := u.run(Done, "score", "--json", "--candidates", modelstest.Shared(t, "metric-oracle", "candidates.json"), "--references", modelstest.Shared(t, "metric-oracle", "references.json"))
	u.hears(out, `"images":1000`, `"bleu1":0.5793`, `"bleu4":0.1908`, `"meteor":0.1`, `"rouge_l":0.3962`, `"cider":0.59979`)
}

// trainOnSamples teaches a model the three samples' captions, and returns their folder.
func (u user) trainOnSamples(name string, flags ...string) string {
	u.Helper()
	dir := u.TempDir()
	for file, caption := range map[string]string{"cat": "A tabby cat.", "coffee": "A cup of coffee.", "rocket": "A rocket at dusk."} {
		for _, split := range []string{"train", "val"} {
			modelstest.Write(u, filepath.Join(dir, split, file+".jpg"), modelstest.Read(u, sample(file+".jpg")))
			modelstest.Write(u, filepath.Join(dir, split, file+".txt"), caption)
		}
	}
	_, said := u.run(Done, append([]string{"train", "--data", dir, "--name", name, "--encoder", "resnet-50", "--width", "64", "--lr", "0.01", "--epochs", "15"}, flags...)...)
	if u.hears(said, "3 pictures with 3 captions", "Epoch 15, frozen"); strings.ContainsAny(said, "\r\x1b") {
		u.Errorf("progress was redrawn with no terminal: %q", said)
	}
	return dir
}

func TestTrainExportImportAndDescribe(t *testing.T) {
	u, exported, attention := newUser(t, "resnet-50"), filepath.Join(t.TempDir(), "export"), filepath.Join(t.TempDir(), "looked.png")
	data := u.trainOnSamples("mine")
	u.hears(modelstest.Read(t, filepath.Join(u.home, "training", "mine", "progress.csv")), "epoch,stage", "15,frozen")
	_, said := u.run(Failed, "train", "--data", data, "--name", "Mine")
	u.hears(said, "--replace")
	u.run(Done, "models", "export", "mine", exported)
	u.run(Failed, "models", "export", "mine", exported)

	friend := newUser(t)
	friend.run(Done, "models", "import", "gift", exported)
	friend.run(Done, "models", "use", "gift")
	out, said := friend.run(Done, "describe", "--attention", attention, "--alternatives", "1", sample("coffee.jpg"))
	friend.hears(out+said+modelstest.Read(t, attention)[:4], "A cup of coffee. Or: ", "cup: ", "PNG")
	out, _ = friend.run(Done, "eval", "--data", data)
	friend.hears(out, "Pictures: 3", "BLEU-1: 1.0000")

	stored, err := filepath.Glob(filepath.Join(friend.home, "models", "gift", "*", "captioner.json"))
	modelstest.Must(t, err, os.Truncate(stored[0], 10))
	_, said = friend.run(Failed, "describe", sample("cat.jpg"))
	friend.hears(said, "gift is damaged")
	friend.run(Done, "models", "remove", "gift")
	out, _ = friend.run(Done, "models", "list")
	if strings.Contains(out, "gift") {
		t.Error(out)
	}
}
