//go:build acceptance

package cli

import (
	"encoding/json"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"descry/app/internal/narrator"
	"descry/models"
	"descry/models/modelstest"
)

func TestAcceptanceOfCIDErOnCOCO(t *testing.T) {
	u, references := newUser(t, models.DefaultCaptioner), modelstest.Shared(t, "coco", "captions.json")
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
	if t.Logf("Descry: %v\npycocoevalcap: %v", ours, theirs); theirs["cider"] < 0.8 {
		t.Error("CIDEr is under 0.80")
	}
	for name, want := range theirs {
		if math.Abs(ours[name]-want) > 1e-6+map[string]float64{"meteor": 0.01}[name] {
			t.Errorf("%s differs", name)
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
