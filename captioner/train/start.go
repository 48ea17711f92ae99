package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"descry/captioner/dataset"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/encoder"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/learn"
	"descry/captioner/internal/trained"
	"descry/models"
)

// start reads the data, and makes the run's folder or resumes from it.
func (r *run) start(ctx context.Context) error {
	saved, err := r.folder.readState()
	switch {
	case r.Replace && !r.Resume, saved == nil && err == nil:
		saved, err = nil, r.startFolder()
	case err != nil:
	case !r.Resume:
		err = ErrUnfinished
	case saved.Recipe.Setup != r.Recipe.Setup:
		err = fmt.Errorf("%w: it had another architecture, encoder, batch, seed or way of scoring", ErrChanged)
	default:
		r.model, err = trained.ReadDescription(r.folder.description())
	}
	if err == nil {
		err = errors.Join(os.RemoveAll(r.folder.scratch()), os.MkdirAll(r.folder.scratch(), 0o700))
	}
	if err == nil {
		r.Devices, err = choose(ctx, r.Devices, r.folder.scratch(), r.Observer)
	}
	if err != nil {
		return err
	}
	skipped, err := r.readData(ctx)
	if err != nil {
		return err
	}
	if saved != nil {
		err = r.resume(*saved)
	} else {
		err = r.begin()
	}
	if err != nil {
		return err
	}
	r.corpus.encode(r.model.Vocabulary)
	captions := len(r.corpus.captions())
	r.Observer.Planned(Plan{
		Design: r.model.Design, Encoder: r.model.Encoder, Skipped: skipped, Resumed: r.state.Current,
		Training: len(r.corpus.training), Captions: captions, Validation: len(r.corpus.validation), Words: r.model.Vocabulary.Size(),
		Parameters: len(r.parts[0].Weights), EpochSteps: len(r.corpus.batches(r.Recipe.Setup, 1)),
		Batch: min(captions, r.corpus.picturesPerStep(r.Recipe.Batch)*captions/len(r.corpus.training)),
	})
	return nil
}

// startFolder copies the starting weights into the run's folder, as epoch zero's, so that it depends on nothing outside.
func (r *run) startFolder() error {
	r.model = trained.Description{Format: trained.Format, Design: r.Recipe.Design, ImageSize: graph.Dim(r.Recipe.ImageSize)}
	var encoderPath, decoderPath string
	var err error
	if r.Recipe.From == "" {
		encoderPath, err = findEncoder(r.Store, r.Recipe.Encoder)
	} else {
		r.model, encoderPath, decoderPath, err = findTrained(r.Store, r.Recipe.From)
	}
	if err != nil {
		return err
	}
	found, err := encoder.Read(encoderPath, r.model.ImageSize)
	if err != nil {
		return fmt.Errorf("the encoder %s: %w", cmp.Or(r.Recipe.From, r.Recipe.Encoder), err)
	}
	r.model.Encoder, r.model.ImageSize, r.model.Scaling = found.Name, found.Size, found.Scaling
	r.model.Cells, r.model.Channels = found.Cells, found.Channels

	const checkpointsAndCopies = 1_500_000_000
	if err := errors.Join(os.RemoveAll(r.folder.checkpoint()), os.RemoveAll(string(r.folder)), models.MakeRoom(string(r.folder), checkpointsAndCopies)); err != nil {
		return err
	}
	err = copyWeights(encoderPath, r.folder.weights(0, trained.EncoderFile), found.Parameters)
	if err == nil && decoderPath != "" {
		err = copyWeights(decoderPath, r.folder.weights(0, trained.DecoderFile), r.model.Parameters())
	}
	return err
}

func copyWeights(from, to string, parameters []graph.Parameter) error {
	return checkpoint.With(from, func(file *checkpoint.File) error { return checkpoint.Save(to, parameters, file, nil) })
}

// findEncoder returns the safetensors of a model in the store, or at a path.
func findEncoder(store *models.Store, name string) (string, error) {
	installed, err := store.Find(name)
	if err == nil && installed.Role == models.Encoder {
		return installed.Path(encoder.WeightsFile)
	}
	info, statErr := os.Stat(name)
	switch {
	case statErr == nil && info.IsDir():
		return encoder.WeightsIn(name)
	case statErr == nil && filepath.Ext(name) != "":
		return name, nil
	case err == nil:
		return "", fmt.Errorf("the model %s is a %s, not an encoder", name, installed.Role)
	}
	return "", err
}

var errNotTrained = errors.New("was not trained with Descry")

func findTrained(store *models.Store, name string) (model trained.Description, encoderPath, decoderPath string, err error) {
	installed, err := store.Find(name)
	if err != nil {
		return model, "", "", err
	}
	if !installed.Has(trained.DescriptionFile) {
		return model, "", "", &models.Error{Model: name, Err: errNotTrained}
	}
	paths, err := installed.Paths(trained.DescriptionFile, trained.EncoderFile, trained.DecoderFile)
	if err != nil {
		return model, "", "", err
	}
	model, err = trained.ReadDescription(paths[0])
	return model, paths[1], paths[2], err
}

func (r *run) readData(ctx context.Context) (skipped int, err error) {
	for _, one := range r.Data.Skipped {
		r.Observer.Skipped(one)
	}
	if err := r.useEncoder(0); err != nil {
		return 0, err
	}
	given := slices.Concat(r.Data.In(dataset.Validation), r.Data.In(dataset.Train))
	examples, err := prepare(ctx, r.source, given, r.CacheLimit, r.Observer)
	if err == nil {
		r.corpus, err = newCorpus(examples)
	}
	return len(r.Data.Skipped) + len(given) - len(examples), err
}

func (r *run) begin() (err error) {
	r.state = state{Format: checkpointFormat, Recipe: r.Recipe, Data: r.corpus.fingerprint()}
	if r.Recipe.From != "" {
		err = r.loadPart(0, trained.DecoderFile, r.model.Parameters())
	} else {
		if r.model.Vocabulary = trained.NewVocabulary(r.corpus.captions(), r.Recipe.MinCount); r.model.Vocabulary.Size() == 0 {
			return fmt.Errorf("no word is in the captions %d times or more", max(1, r.Recipe.MinCount))
		}
		err = r.addPart(r.model.Parameters(), learn.Initial(r.Recipe.Seed))
	}
	return errors.Join(err, r.model.Save(r.folder.description()))
}

func (r *run) resume(saved state) error {
	if saved.Data != r.corpus.fingerprint() {
		return fmt.Errorf("%w: its pictures or captions have changed", ErrChanged)
	}
	r.state = saved
	r.state.Recipe = r.Recipe
	err := r.addPart(r.model.Parameters(), learn.Initial(0))
	if err == nil && len(saved.Updates) > 1 {
		err = r.loadPart(0, trained.EncoderFile, r.source.Parameters)
	}
	if err != nil {
		return err
	}
	return r.folder.restore(saved, r.parts)
}

func (r *run) addPart(list []graph.Parameter, from graph.Weights) error {
	part, err := learn.NewParameters(list, from)
	r.parts = append(r.parts, part)
	return err
}

func (r *run) loadPart(epoch int, file string, list []graph.Parameter) error {
	return checkpoint.With(r.folder.weights(epoch, file), func(from *checkpoint.File) error { return r.addPart(list, from) })
}
