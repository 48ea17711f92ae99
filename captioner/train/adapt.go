package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"descry/captioner/dataset"
	"descry/captioner/internal/adapter"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/features"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/learn"
	"descry/captioner/internal/phrase"
	"descry/captioner/internal/smolvlm"
	"descry/models"
	"descry/models/onnx"
)

// adaptation is a run that trains an adapter. It keeps its last epoch, since scoring each would take as long as training it.
type adaptation struct {
	*run
	description adapter.Description
	base        smolvlm.Stored
	script      smolvlm.Script
}

func (a *adaptation) startFolder() error {
	from, err := a.Store.Find(cmp.Or(a.Recipe.From, models.DefaultCaptioner))
	if err != nil {
		return err
	}
	var earlier adapter.Stored
	if from.Has(adapter.DescriptionFile) {
		earlier, err = adapter.Open(from)
		a.description, a.base = earlier.Description, earlier.Model
	} else if a.base, err = smolvlm.Find(a.Store, from.Name); err == nil {
		a.description = adapter.New(a.base)
	}
	if err == nil {
		err = a.folder.renew()
	}
	if err == nil && earlier.Weights != "" {
		err = copyWeights(earlier.Weights, a.folder.weights(0, adapter.WeightsFile), a.parameters())
	}
	return err
}

func (a *adaptation) reopen() (err error) {
	if a.description, err = adapter.Read(a.folder.path(adapter.DescriptionFile)); err == nil {
		a.base, err = a.description.FindBase(a.Store)
	}
	return err
}

func (a *adaptation) parameters() []graph.Parameter {
	return a.base.Config.AdapterParameters(a.description.Adapter)
}

func (a *adaptation) needs() (memory, disk int64) {
	const asFloat32, working = 3. / 2, 700_000_000 // the decoder is three quarters of a checkpoint, which has 16 bits a weight
	decoder := int64(asFloat32 * float64(a.base.Size()))
	return decoder + working*int64(len(a.Devices)), decoder + a.base.Size()/2
}

func (a *adaptation) readData(ctx context.Context) (skipped int, err error) {
	examples, err := distinct(ctx, slices.Concat(a.Data.In(dataset.Train), a.Data.In(dataset.Validation)))
	if err != nil {
		return 0, err
	}
	set := &dataset.Set{Examples: examples}
	if err := enough(len(a.Data.In(dataset.Train))+len(a.Data.In(dataset.Validation)), len(examples)); err != nil {
		return 0, err
	}
	if a.script, err = a.base.Script(); err != nil {
		return 0, err
	}
	a.source = features.CacheIn(a.Store.Folders()).Of(a.vision(), a.Devices[0], filepath.Join(a.folder.scratch(), "encoder"))
	training, err := prepare(ctx, a.source, set.In(dataset.Train), a.CacheLimit, a.Observer)
	if err != nil {
		return 0, err
	}
	if len(training) < FewestToAdapt-1 {
		return 0, fmt.Errorf("%w: it must learn from %d, and only %d can be used", ErrTooFew, FewestToAdapt-1, len(training))
	}
	a.corpus = &corpus{training: training}
	a.corpus.spell(func(caption string) []string { return []string{sentence(a.book.Unnamed(caption))} })
	return len(set.In(dataset.Train)) - len(training), nil
}

var looseMark = regexp.MustCompile(` +([.,;:!?]|'s\b|n't\b)`)

// sentence writes a caption as the model writes its own. Some sets have a space before each mark.
func sentence(caption string) string {
	return phrase.Finished(looseMark.ReplaceAllString(caption, "$1"))
}

func (a *adaptation) vision() features.Network {
	config := a.base.Config
	return features.Network{
		Identity: fmt.Sprint(a.base.Revision(), "-tokens-", smolvlm.ExportVersion), Values: int(config.PictureTokens() * config.Text.Width),
		Load: func(ctx context.Context, _ string, options onnx.Options) (features.Eye, error) {
			dir, err := a.base.Exported(ctx, graph.TargetFor(options.Device))
			if err != nil {
				return nil, err
			}
			return smolvlm.OpenVision(dir, config, options)
		},
	}
}

func (a *adaptation) begin() error {
	for _, caption := range a.corpus.captions() {
		if first := a.script.Answer(caption[0])[0]; !slices.Contains(a.description.Openings, first) {
			a.description.Openings = append(a.description.Openings, first)
		}
	}
	err := a.loadPart(0, adapter.WeightsFile, a.parameters())
	if errors.Is(err, os.ErrNotExist) {
		err = a.addPart(a.parameters(), learn.Initial(a.Recipe.Seed))
	}
	return errors.Join(err, a.description.Save(a.folder.path(adapter.DescriptionFile)))
}

func (a *adaptation) shape(state) error { return a.addPart(a.parameters(), learn.Initial(0)) }

// mostCaptions of one picture are learned, which bounds a step's memory.
const mostCaptions = 10

func (a *adaptation) plan() Plan {
	a.corpus.encode(func(caption []string) []int { return a.script.Answer(caption[0]) })
	for i, lesson := range a.corpus.lessons {
		a.corpus.lessons[i].Sentences = lesson.Sentences[:min(len(lesson.Sentences), mostCaptions)]
	}
	a.Recipe.Epochs = a.Recipe.adapterEpochs(len(a.corpus.training))
	return Plan{Design: Design{Architecture: Adapter}, Encoder: a.base.Name, Validation: len(a.Data.In(dataset.Validation))}
}

// adapterEpochs, unless they are given, make about a hundred steps. More than four would have a small set learned by heart.
func (r Recipe) adapterEpochs(pictures int) int {
	return cmp.Or(r.Epochs, min(4, max(1, (200+pictures/2)/pictures)))
}

func (a *adaptation) train(ctx context.Context) error {
	return a.base.WithWeights(func(weights graph.Weights) error {
		a.stage, a.learner = Adapting, &learn.Learner{
			Course: &smolvlm.Course{Config: a.base.Config, Script: a.script, Adapter: a.description.Adapter, Base: weights},
			Parts:  a.parts, See: a.cells, Dir: a.folder.scratch(), Clip: a.Recipe.Clip, Memory: a.Recipe.Average,
		}
		err := a.learner.Open(ctx, a.Devices)
		for err == nil && len(a.state.History) < a.Recipe.Epochs {
			err = a.epoch(ctx)
		}
		if errors.Is(err, context.Canceled) {
			return errors.Join(err, a.folder.save(a.state, a.parts))
		} else if err != nil {
			return err
		}
		return checkpoint.Save(a.folder.path(adapter.WeightsFile), a.parameters(), a.parts[0], nil)
	})
}

func (a *adaptation) epoch(ctx context.Context) error {
	if number := len(a.state.History) + 1; a.state.Current.Number != number {
		a.state.Current = Epoch{Number: number, Stage: Adapting}
	}
	if err := a.learn(ctx); err != nil {
		return err
	}
	a.state.History = append(a.state.History, a.state.Current)
	return errors.Join(a.folder.save(a.state, a.parts), a.Observer.Scored(a.state.History))
}

func (a *adaptation) files() map[string]string {
	return map[string]string{adapter.DescriptionFile: a.folder.path(adapter.DescriptionFile), adapter.WeightsFile: a.folder.path(adapter.WeightsFile)}
}
