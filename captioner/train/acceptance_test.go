//go:build acceptance

package train

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"descry/captioner"
	"descry/captioner/dataset"
	"descry/captioner/metrics"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/modelstest"
	"descry/models/onnx"
)

const adapterName = "flickr-adapter"

func flickr(t *testing.T, split dataset.Split) []dataset.Example {
	t.Helper()
	set, err := dataset.Load(modelstest.Shared(t, "flickr8k"))
	modelstest.Must(t, err)
	return set.In(split)[:200]
}

// commonStore keeps the adapter between these tests, so that each can be run by itself after the first.
func commonStore(t *testing.T) *models.Store {
	t.Helper()
	modelstest.Store(t, models.DefaultCaptioner)
	return models.NewStore(models.FoldersIn(os.Getenv(modelstest.HomeVariable)))
}

func TestAcceptanceOfAnAdapterTraining(t *testing.T) {
	job := Job{
		Store: commonStore(t), Name: adapterName, Replace: true, Data: &dataset.Set{Examples: flickr(t, dataset.Train)}, Recipe: DefaultRecipe(Adapter),
		Devices: []onnx.Device{modelstest.CPU(t).Device}, CacheLimit: DefaultCacheLimit, Observer: &recorder{},
	}
	modelstest.Must(t, ClearCache(job.Store))
	started := time.Now()
	history, _ := finish(t, job)
	var usage syscall.Rusage
	modelstest.Must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	t.Logf("it took %v, with %.0f s of steps at a mean loss of %.2f, and peaked at %.2f GB", time.Since(started), history[0].Seconds, history[0].Loss, float64(usage.Maxrss)*1024/1e9)
	if usage.Maxrss*1024 > 4e9 {
		t.Error("the limit is 4 GB")
	}
}

// bothCaptions returns the base's checked captions, and the adapter's.
func bothCaptions(t *testing.T, paths []string, also func(int, *captioner.Scene)) (captions [2][]string) {
	t.Helper()
	model, err := captioner.Open(t.Context(), commonStore(t), captioner.Options{Model: adapterName, Device: "cpu"})
	modelstest.Must(t, err)
	defer func() { modelstest.Must(t, model.Close()) }()
	for i, path := range paths {
		photo, err := picture.Open(path)
		modelstest.Must(t, err)
		scene := model.Look(photo.Image)
		for side := range captions {
			caption, err := scene.Caption(t.Context(), captioner.Request{Unadapted: side == 0})
			modelstest.Must(t, err)
			captions[side] = append(captions[side], caption.Text)
		}
		t.Logf("%s | %s", captions[0][i], captions[1][i])
		also(i, scene)
	}
	return captions
}

func TestAcceptanceOfAnAdapterScore(t *testing.T) {
	examples := flickr(t, dataset.Validation)
	var paths []string
	for _, one := range examples {
		paths = append(paths, one.Path)
	}
	var scores [2]float64
	for side, captions := range bothCaptions(t, paths, func(int, *captioner.Scene) {}) {
		var items []metrics.Item
		for i, caption := range captions {
			items = append(items, metrics.Item{Candidate: caption, References: examples[i].Captions})
		}
		scored, err := metrics.Score(items)
		modelstest.Must(t, err)
		scores[side] = scored.CIDEr
	}
	if t.Logf("CIDEr is %.3f, and the base's %.3f", scores[1], scores[0]); scores[1] < scores[0]+0.05 {
		t.Error("the target is 0.05 more")
	}
}

func TestAcceptanceOfAnAdapterInventing(t *testing.T) {
	var objects map[string][]string
	modelstest.Must(t, json.Unmarshal([]byte(modelstest.Read(t, modelstest.Shared(t, "coco-objects", "objects.json"))), &objects))
	var paths []string
	var kinds [][]string
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		paths, kinds = append(paths, modelstest.Shared(t, "coco-objects", "images", name)), append(kinds, objects[name])
	}
	var asked, agreed int
	both := bothCaptions(t, paths, func(i int, scene *captioner.Scene) {
		if i%5 == 0 && len(kinds[i]) > 0 {
			answer, err := scene.Ask(t.Context(), "Is there a "+kinds[i][0]+"?")
			modelstest.Must(t, err)
			if asked++; answer.Reply == captioner.Yes {
				agreed++
			}
		}
	})
	var invented, recalled [2]int
	for side, captions := range both {
		data, err := json.Marshal(captions)
		modelstest.Must(t, err)
		file := modelstest.Write(t, filepath.Join(t.TempDir(), "captions.json"), string(data))
		for i, named := range modelstest.Peer[[][]string](t, "named_objects.py", modelstest.Shared(t, "..", "tools"), file) {
			absent := slices.DeleteFunc(slices.Clone(named), func(kind string) bool { return slices.Contains(kinds[i], kind) })
			if recalled[side] += len(named) - len(absent); len(absent) > 0 {
				invented[side]++
				t.Logf("%d invents %q in %s: %s", side, absent, filepath.Base(paths[i]), captions[i])
			}
		}
	}
	t.Logf("base, then adapter: %v captions invent, and %v kinds are named; %d of %d questions on what is there get a yes", invented, recalled, agreed, asked)
	if invented[1] > invented[0] || 2*agreed < asked {
		t.Error("it must invent no more than its base, and still answer")
	}
}
