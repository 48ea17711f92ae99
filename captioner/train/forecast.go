package train

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"descry/captioner/dataset"
	"descry/captioner/internal/learn"
	"descry/captioner/metrics"
	"descry/models"
)

// Forecast is what a job would find, and how long it would take on this machine's CPU.
type Forecast struct {
	Architecture                Architecture
	Training, Captions, HeldOut int
	// Time is the most for a published captioner, which may stop early. Comparing is apart from it.
	Time, Comparing time.Duration
}

// The work of each part, in billions of float32 operations, or their equal in time. They are rough.
const (
	startWork        = 2000
	pictureTokenWork = 170
	promptWork       = 130
	answerTokenWork  = 1.8
	comparisonWork   = 520

	encoderWork    = 25
	wordWork       = 0.06
	validationWork = 3
	fineTuningWork = 130
)

// Foresee needs no model, and takes about a second.
func (j Job) Foresee(ctx context.Context) (forecast Forecast, err error) {
	given := slices.Concat(j.Data.In(dataset.Train), j.Data.In(dataset.Validation))
	set := &dataset.Set{Examples: given}
	if j.Recipe.Architecture == Adapter {
		if set.Examples, err = distinct(ctx, given); err == nil {
			err = enough(len(given), len(set.Examples))
		}
	}
	if err != nil {
		return forecast, err
	}
	forecast = Forecast{Architecture: j.Recipe.Architecture, Training: len(set.In(dataset.Train)), HeldOut: len(set.In(dataset.Validation))}
	var words float64
	for _, one := range set.In(dataset.Train) {
		for _, caption := range one.Captions {
			forecast.Captions, words = forecast.Captions+1, words+float64(len(metrics.Tokenize(caption))+2)
		}
	}
	pictures, epochs := float64(forecast.Training), float64(j.Recipe.Epochs)
	work := pictures*encoderWork + epochs*(words*wordWork+float64(forecast.HeldOut)*validationWork) + max(0, epochs-float64(j.Recipe.FineTuneAfter))*pictures*fineTuningWork
	if j.Recipe.Architecture == Adapter {
		work = pictures*pictureTokenWork + float64(j.Recipe.adapterEpochs(max(1, forecast.Training)))*(pictures*promptWork+words*answerTokenWork)
	}
	each, err := pace(ctx, j.Store)
	const general = 10
	forecast.Time = time.Duration((startWork + work) * float64(each))
	forecast.Comparing = time.Duration(startWork+comparisonWork*(general+min(forecast.HeldOut, DefaultCompared))) * each
	return forecast, err
}

func pace(ctx context.Context, store *models.Store) (time.Duration, error) {
	scratch, err := newScratch(store)
	if err != nil {
		return 0, err
	}
	each, err := learn.Pace(ctx, scratch)
	return each, errors.Join(err, os.RemoveAll(scratch))
}

func newScratch(store *models.Store) (string, error) {
	if err := os.MkdirAll(store.Folders().Cache, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(store.Folders().Cache, "scratch")
}
