package train

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	"descry/captioner"
	"descry/captioner/dataset"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/encoder"
	"descry/captioner/internal/resnet"
	"descry/captioner/internal/trained"
	"descry/captioner/metrics"
	"descry/models"
	"descry/models/modelstest"
	"descry/models/onnx"
)

var colours = map[string]color.NRGBA{"red": {R: 255, A: 255}, "green": {G: 255, A: 255}, "blue": {B: 255, A: 255}}

func square(colour string, shade int) image.Image {
	return imaging.PasteCenter(imaging.New(32, 32, color.Gray{Y: uint8(shade)}), imaging.New(24, 24, colours[colour]))
}

// recorder is an observer that can act after a step.
type recorder struct {
	skipped  []dataset.Skipped
	reserved Reservation
	plan     Plan
	stepped  func(Epoch)
}

func (*recorder) Chose(onnx.Choice)                 {}
func (*recorder) Scored(History) error              { return nil }
func (r *recorder) Skipped(skipped dataset.Skipped) { r.skipped = append(r.skipped, skipped) }
func (r *recorder) Reserved(reserved Reservation)   { r.reserved = reserved }
func (r *recorder) Planned(plan Plan)               { r.plan = plan }

func (r *recorder) Advanced(progress Progress) {
	if progress.Task == Learning && r.stepped != nil {
		r.stepped(progress.Epoch)
	}
}

// squaresJob learns the colours of squares, through a small ResNet with random weights.
func squaresJob(t *testing.T) (Job, *recorder) {
	t.Helper()
	dir, set, seen := t.TempDir(), &dataset.Set{}, &recorder{}
	for _, colour := range []string{"red", "green", "blue"} {
		for shade := range 5 {
			path, split := filepath.Join(dir, fmt.Sprint(colour, shade, ".png")), dataset.Train
			if shade == 2 {
				split = dataset.Validation
			}
			modelstest.Must(t, imaging.Save(square(colour, 2*shade), path))
			set.Examples = append(set.Examples, dataset.Example{Path: path, Split: split, Captions: []string{"A " + colour + " square on black."}})
		}
	}
	network := encoder.ResNet(resnet.Config{Blocks: [4]int{1, 1, 1, 1}, Names: resnet.Torchvision()}, 32)
	modelstest.Must(t, checkpoint.Save(filepath.Join(dir, encoder.WeightsFile), network.Parameters, checkpoint.Random(1), nil))
	recipe := DefaultRecipe(MaskedConv)
	recipe.Encoder, recipe.ImageSize, recipe.Width, recipe.Rate, recipe.Epochs, recipe.Select = dir, 32, 32, 0.003, 2, CIDEr
	return Job{
		Store: modelstest.Store(t), Name: "squares", Data: set, Recipe: recipe,
		Devices: []onnx.Device{modelstest.CPU(t).Device}, CacheLimit: DefaultCacheLimit, Observer: seen,
	}, seen
}

func finish(t *testing.T, job Job) (History, *models.Installed) {
	t.Helper()
	history, err := job.Run(t.Context())
	modelstest.Must(t, err)
	installed, err := job.Store.Find(job.Name)
	modelstest.Must(t, err)
	return history, installed
}

// interrupt cancels a job after the first step of an epoch.
func interrupt(t *testing.T, job Job, epoch int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job.Observer = &recorder{stepped: func(current Epoch) {
		if current.Number == epoch {
			cancel()
		}
	}}
	_, err := job.Run(ctx)
	wantError(t, err, context.Canceled)
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("the error is %v, want %v", got, want)
	}
}

func TestEachDecoderLearnsAndIsUsedLikeAnyModel(t *testing.T) {
	for _, architecture := range []trained.Architecture{MaskedConv, ShowAndTell} {
		t.Run(string(architecture), func(t *testing.T) {
			job, _ := squaresJob(t)
			job.Recipe.Architecture, job.Recipe.Patience, job.Recipe.DecayEvery, job.Recipe.FineTuneAfter = architecture, 0, 99, 99
			job.Recipe.Encoder, job.Recipe.Epochs, job.Recipe.Batch = modelstest.File(t, "resnet-50", encoder.WeightsFile), 40, 1
			history, _ := finish(t, job)
			model, err := captioner.Open(t.Context(), job.Store, captioner.Options{Model: job.Name, Device: "cpu"})
			modelstest.Must(t, err)
			for colour := range colours {
				if got, err := model.Look(square(colour, 3)).Caption(t.Context(), captioner.Request{}); got.Text != "A "+colour+" square on black." {
					t.Errorf("%s gives %q, %v", colour, got.Text, err)
				}
			}
			result, err := Evaluation{Store: job.Store, Model: job.Name, Device: job.Devices[0], Examples: job.Data.In(dataset.Validation), Observer: job.Observer}.Run(t.Context())
			if modelstest.Must(t, err, model.Close()); result.Scores != history.Best(CIDEr).Scores {
				t.Errorf("it scores %+v, and in training %+v", result.Scores, history.Best(CIDEr).Scores)
			}
		})
	}
}

func TestAResumedRunEndsWithTheWeightsOfAnUnbrokenOne(t *testing.T) {
	job, seen := squaresJob(t)
	job.Recipe.FineTuneAfter, job.Recipe.SelfCritical = 1, 2
	want, unbroken := finish(t, job)

	job.Name, job.Resume = "broken", true
	for epoch := 1; epoch <= 4; epoch++ {
		interrupt(t, job, epoch)
	}
	got, resumed := finish(t, job)
	// The losses show that the epochs after the best one matched too.
	same := slices.EqualFunc(got, want, func(a, b Epoch) bool { return a.Loss == b.Loss && a.Scores == b.Scores })
	if !same || resumed.Revision() != unbroken.Revision() || seen.plan.Resumed.Number != 4 || got[1].Stage != FineTuning || got[3].Stage != SelfCritical {
		t.Errorf("resumed at %+v:\n%+v\nwant\n%+v", seen.plan.Resumed, got, want)
	}
}

func TestNothingIsOverwrittenUnasked(t *testing.T) {
	job, _ := squaresJob(t)
	interrupt(t, job, 1)
	_, err := job.Run(t.Context())
	wantError(t, err, ErrUnfinished)

	job.Resume = true
	changed := job
	changed.Data = &dataset.Set{Examples: job.Data.Examples[1:]}
	_, err = changed.Run(t.Context())
	wantError(t, err, ErrChanged)

	_, first := finish(t, job)
	_, err = job.Run(t.Context())
	wantError(t, err, models.ErrExists)
	job.Resume, job.Replace, job.Recipe.Seed = false, true, 2
	if _, second := finish(t, job); second.Revision() == first.Revision() {
		t.Error("another seed gave the same model")
	}
}

func TestALossThatIsNotANumberKeepsTheLastGoodCheckpoint(t *testing.T) {
	job, _ := squaresJob(t)
	_, want := finish(t, job)
	job.Name, job.Resume = "wild", true
	interrupt(t, job, 2)
	wild := job
	wild.Recipe.Rate = 1e30
	_, err := wild.Run(t.Context())
	wantError(t, err, ErrNotANumber)
	if _, got := finish(t, job); got.Revision() != want.Revision() {
		t.Error("the checkpoint was harmed")
	}
}

func TestTheCacheChangesNothingButTime(t *testing.T) {
	job, seen := squaresJob(t)
	job.Replace = true
	_, want := finish(t, job)
	whole := seen.reserved.Bytes
	cached, err := filepath.Glob(filepath.Join(job.Store.Folders().Cache, "features", "*", "*"))
	modelstest.Must(t, err, os.WriteFile(cached[0], make([]byte, whole/int64(len(cached))), 0o600))
	if _, got := finish(t, job); got.Revision() != want.Revision() || seen.reserved.Missing != 0 {
		t.Errorf("with a damaged entry: %+v", seen.reserved)
	}
	if size, err := CacheSize(job.Store); size != whole {
		t.Errorf("it holds %d bytes, and was sized at %d: %v", size, whole, err)
	}

	modelstest.Must(t, ClearCache(job.Store))
	job.CacheLimit = whole / 2
	_, got := finish(t, job)
	if size, err := CacheSize(job.Store); got.Revision() != want.Revision() || size == 0 || size > job.CacheLimit {
		t.Errorf("with a limit of %d it holds %d: %v", job.CacheLimit, size, err)
	}
}

func TestABrokenPictureIsNamedCountedAndSkipped(t *testing.T) {
	job, seen := squaresJob(t)
	broken := modelstest.Write(t, job.Data.Examples[0].Path, "not a picture")
	if finish(t, job); len(seen.skipped) != 1 || seen.skipped[0].Source != broken || seen.plan.Skipped != 1 || seen.plan.Training != 11 {
		t.Errorf("skipped %v, and planned %+v", seen.skipped, seen.plan)
	}
}

func TestTheSchedule(t *testing.T) {
	follow := func(recipe Recipe, score func(epoch int) float64) (history History) {
		for epoch, more := recipe.next(history); more; epoch, more = recipe.next(history) {
			epoch.Steps, epoch.Scores = 400, metrics.Scores{BLEU1: score(epoch.Number)}
			history = append(history, epoch)
		}
		return history
	}
	recipe := DefaultRecipe(MaskedConv)
	rising := follow(recipe, func(epoch int) float64 { return float64(epoch) })
	if len(rising) != 30 || rising[14].Stage != Frozen || rising[15].Stage != FineTuning || recipe.rate(rising[9]) != 4e-4 || recipe.rate(rising[10]) != 4e-5 {
		t.Errorf("the paper's: %+v", rising)
	}
	recipe.SelfCritical = 1
	peaked := follow(recipe, func(epoch int) float64 { return -float64((epoch - 4) * (epoch - 4)) })
	if len(peaked) != 8 || peaked.Best(BLEU1).Number != 4 || peaked[7].Stage != SelfCritical {
		t.Errorf("with a peak at epoch 4: %+v", peaked)
	}
}

func TestTheVocabularysThreshold(t *testing.T) {
	many := append(slices.Repeat([][]string{{"a", "dog"}}, 100), slices.Repeat([][]string{{"five", "four"}}, 4)...)
	for want, captions := range map[int][][]string{3: append(many, []string{"five"}), 4: {{"a", "dog"}, {"my", "cat"}}} {
		if got := trained.NewVocabulary(captions, 0); got.Size() != want {
			t.Errorf("%q, want %d words", got, want)
		}
	}
}
