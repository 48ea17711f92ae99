package train

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"descry/captioner"
	"descry/captioner/dataset"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/siglip"
	"descry/captioner/internal/smolvlm"
	"descry/captioner/things"
	"descry/models"
	"descry/models/modelstest"
)

// adapterJob adapts a tiny SmolVLM, with random weights, to the squares.
func adapterJob(t *testing.T) Job {
	t.Helper()
	job, _ := squaresJob(t)
	config, dir := smolvlm.Config{
		Vision:  siglip.Config{ImageSize: 32, PatchSize: 8, Width: 64, Intermediate: 64, Heads: 2, Layers: 1, Epsilon: 1e-6},
		Text:    smolvlm.TextConfig{Vocabulary: 49280, Width: 64, Intermediate: 128, Heads: 4, KeyHeads: 2, HeadSize: 16, Layers: 2, Epsilon: 1e-5, RotaryBase: 1e5},
		Shuffle: 2,
	}, t.TempDir()
	sizes, err := json.Marshal(config)
	files := map[string]string{
		smolvlm.ConfigFile: modelstest.Write(t, filepath.Join(dir, "sizes"), string(sizes)), smolvlm.WeightsFile: filepath.Join(dir, "weights"),
		smolvlm.TokenizerFile: modelstest.File(t, models.DefaultCaptioner, smolvlm.TokenizerFile),
	}
	modelstest.Must(t, err, checkpoint.Save(files[smolvlm.WeightsFile], config.Parameters(), checkpoint.Random(1), nil),
		job.Store.Import(t.Context(), models.Import{Name: "tiny", Role: models.Captioner, Files: files}))
	job.Recipe = DefaultRecipe(Adapter)
	job.Recipe.From, job.Recipe.Rate, job.Recipe.Epochs, job.Recipe.DecayEvery = "tiny", 0.01, 3, 100
	return job
}

func TestAnAdapterLearnsNounsNotNamesAndLeavesItsBaseAsItWas(t *testing.T) {
	job := adapterJob(t)
	for _, one := range job.Data.Examples {
		one.Captions[0] = strings.Replace(one.Captions[0], "on black.", "by Juno .", 1)
	}
	modelstest.Must(t, things.Change(job.Store.Folders(), func(book *things.Book) error { return book.Add(things.Thing{Name: "Juno", Noun: "dog"}) }))
	job.Recipe.Epochs = 30
	_, installed := finish(t, job)

	// It must come through an export, too.
	dir := t.TempDir()
	modelstest.Must(t, installed.CopyTo(dir), captioner.Export(t.Context(), installed, dir))
	found, err := captioner.Recognise(dir)
	found.Name = "copy"
	modelstest.Must(t, err, job.Store.Import(t.Context(), found))
	says := func(name, colour string, unadapted bool) string {
		model, err := captioner.Open(t.Context(), job.Store, captioner.Options{Model: name, Device: "cpu"})
		modelstest.Must(t, err)
		caption, err := model.Look(square(colour, 3)).Caption(t.Context(), captioner.Request{Beam: 1, Unchecked: true, Unadapted: unadapted})
		modelstest.Must(t, err, model.Close())
		return caption.Text
	}
	for colour := range colours {
		if got := says("copy", colour, false); got != "A "+colour+" square by a dog." {
			t.Errorf("%s gives %q", colour, got)
		}
	}
	if base, unadapted := says("tiny", "red", false), says("copy", "red", true); base != unadapted || strings.Contains(base, "square") {
		t.Errorf("the base says %q, and %q under the adapter", base, unadapted)
	}
}

func TestAResumedAdapterIsTheSameAsOneNeverStopped(t *testing.T) {
	job := adapterJob(t)
	_, whole := finish(t, job)
	job.Name, job.Resume = "stopped", true
	interrupt(t, job, 2)
	if _, resumed := finish(t, job); resumed.Revision() != whole.Revision() {
		t.Error("they differ")
	}
}

func TestAnAdapterIsRefusedBeforeItStarts(t *testing.T) {
	job := adapterJob(t)
	var copies []dataset.Example
	for _, name := range []string{"a", "b", "c", "d"} {
		path := modelstest.Write(t, filepath.Join(t.TempDir(), name+".png"), modelstest.Read(t, job.Data.Examples[0].Path))
		copies = append(copies, dataset.Example{Path: path, Captions: []string{name}, Split: dataset.Train})
	}
	for _, few := range [][]dataset.Example{copies, job.Data.Examples[:2]} {
		small := job
		small.Data = &dataset.Set{Examples: few}
		_, err := small.Run(t.Context())
		wantError(t, err, ErrTooFew)
	}
	defer func(usual func() (int64, error)) { freeMemory = usual }(freeMemory)
	freeMemory = func() (int64, error) { return 1_000_000, nil }
	_, err := job.Run(t.Context())
	if size, _ := CacheSize(job.Store); !errors.As(err, new(*MemoryError)) || size > 0 {
		t.Error(err, size)
	}
}

func TestOnePicturesFeaturesCanBeForgotten(t *testing.T) {
	job := adapterJob(t)
	job.Recipe.Epochs = 1
	finish(t, job)
	cached := func() int {
		files, err := filepath.Glob(filepath.Join(job.Store.Folders().Cache, "features", "*", "*"))
		modelstest.Must(t, err)
		return len(files)
	}
	before := cached()
	modelstest.Must(t, ForgetFeatures(job.Store.Folders(), job.Data.Examples[0].Path))
	if _, err := os.Stat(job.Data.Examples[0].Path); err != nil || before != 12 || cached() != 11 {
		t.Error(before, cached(), err)
	}
}

func TestVerdicts(t *testing.T) {
	nouns := strings.Fields("dog cat bus kite horse cake boat train clock bench")
	trial := func(count int, newIsRight func(int) bool) Verdict {
		var all []*specimen
		for i, noun := range nouns[:count] {
			sides := []string{"a red " + noun + " by a " + nouns[9-i], "some thing"}
			pair := Pair{References: []string{sides[0]}}
			if newIsRight(i) {
				slices.Reverse(sides)
			}
			pair.Old, pair.New = sides[0], sides[1]
			all = append(all, &specimen{Pair: pair})
		}
		return trialOf(all).Verdict
	}
	always, never := func(int) bool { return true }, func(int) bool { return false }
	got := []Verdict{trial(10, always), trial(10, never), trial(10, func(i int) bool { return i < 6 }), trial(7, always), trial(0, always)}
	if !slices.Equal(got, []Verdict{Better, Worse, Alike, TooFew, TooFew}) {
		t.Error(got)
	}
}
