//go:build acceptance

package cli

import (
	"encoding/json"
	"image"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"descry/app/internal/narrator"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/modelstest"
)

func TestAcceptanceOfCIDErOnCOCO(t *testing.T) {
	u, references := newUser(t, models.DefaultCaptioner, models.Sorter, modelstest.Reader), modelstest.Shared(t, "coco", "captions.json")
	ids := map[string]int{}
	for _, image := range decode[struct {
		Images []struct {
			ID   int
			Name string `json:"file_name"`
		}
	}](t, modelstest.Read(t, references)).Images {
		ids[image.Name] = image.ID
	}
	out, _ := u.run(Done, "describe", "--json", modelstest.Shared(t, "coco", "images"))
	var results []map[string]any
	for line := range strings.Lines(out) {
		result := decode[narrator.Result](t, line)
		results = append(results, map[string]any{"image_id": ids[filepath.Base(result.Source)], "caption": result.Caption})
	}
	data, err := json.Marshal(results)
	modelstest.Must(t, err)
	candidates := modelstest.Write(t, filepath.Join(t.TempDir(), "candidates.json"), string(data))

	out, _ = u.run(Done, "score", "--json", "--candidates", candidates, "--references", references)
	ours, theirs := decode[map[string]float64](t, out), modelstest.Peer[map[string]float64](t, "coco_scores.py", candidates, references)
	if t.Logf("Descry: %v\npycocoevalcap: %v", ours, theirs); theirs["cider"] < 0.95 {
		t.Error("CIDEr is under 0.95")
	}
	for name, want := range theirs {
		if math.Abs(ours[name]-want) > 1e-6+map[string]float64{"meteor": 0.01}[name] {
			t.Errorf("%s differs", name)
		}
	}
}

func TestAcceptanceOfWordsRead(t *testing.T) {
	u := newUser(t, modelstest.Reader)
	for reader, published := range map[string]map[string]float64{
		modelstest.Reader: {"web": 0.974, "documents": 0.989, "charts": 0.998, "receipts": 0.941, "scene-text": 0.367},
		"tesseract":       {"web": 0.843, "documents": 0.981, "charts": 0.832, "receipts": 0.861, "scene-text": 0},
	} {
		read, _ := u.run(Done, "read", "--json", "--reader", reader, modelstest.Shared(t, "screenshots"))
		scorer := exec.CommandContext(t.Context(), modelstest.Python(t), modelstest.Shared(t, "..", "tools", "word_f1.py"))
		scorer.Stdin = strings.NewReader(read)
		out, err := scorer.Output()
		modelstest.Must(t, err)
		t.Logf("%s: %s", reader, out)
		for folder, want := range published {
			if got := decode[map[string]float64](t, string(out))[folder]; got < want-0.02 {
				t.Errorf("%s on %s: %v, and the reader alone gets %v", reader, folder, got, want)
			}
		}
	}
}

func TestAcceptanceOfTheExportsOwnPythonProgram(t *testing.T) {
	for _, architecture := range []string{"masked-conv", "show-and-tell"} {
		u, exported := newUser(t, "resnet-50"), filepath.Join(t.TempDir(), "export")
		u.trainOnSamples("mine", "--arch", architecture)
		u.run(Done, "models", "export", "mine", exported)
		_, program, _ := strings.Cut(modelstest.Read(t, filepath.Join(exported, "README.md")), "```python")
		python := exec.CommandContext(t.Context(), modelstest.Python(t), "-c", strings.Trim(program, "`\n"), sample("coffee.jpg"))
		python.Dir, python.Env = exported, append(python.Environ(), "ORT_DISABLE_TELEMETRY=1")
		if out, err := python.CombinedOutput(); string(out) != "a cup of coffee\n" {
			t.Errorf("%s: %s%v", architecture, out, err)
		}
	}
}

func TestAcceptanceOfAPanoramaInParts(t *testing.T) {
	panorama, path := imaging.New(1800, 400, image.Black), filepath.Join(t.TempDir(), "wide.png")
	for i, name := range []string{"cat.jpg", "coffee.jpg", "rocket.jpg"} {
		photo, err := picture.Open(sample(name))
		modelstest.Must(t, err)
		panorama = imaging.Paste(panorama, imaging.Fill(photo.Image, 600, 400, imaging.Center, imaging.Box), image.Pt(600*i, 0))
	}
	u := newUser(t, models.DefaultCaptioner, models.Sorter)
	modelstest.Must(t, imaging.Save(panorama, path))
	out, _ := u.run(Done, "describe", path)
	u.hears(out, "A wide picture, in 3 parts from the left.", " cat", "Part 2.", "cup", "Part 3.", "rocket")
}
