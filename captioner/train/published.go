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
	"descry/captioner/internal/encoder"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/learn"
	"descry/captioner/internal/trained"
	"descry/captioner/metrics"
	"descry/models"
)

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

	if err := r.folder.renew(); err != nil {
		return err
	}
	err = copyWeights(encoderPath, r.folder.weights(0, trained.EncoderFile), found.Parameters)
	if err == nil && decoderPath != "" {
		err = copyWeights(decoderPath, r.folder.weights(0, trained.DecoderFile), r.model.Parameters())
	}
	return err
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
	if err := r.useEncoder(0); err != nil {
		return 0, err
	}
	given := slices.Concat(r.Data.In(dataset.Validation), r.Data.In(dataset.Train))
	examples, err := prepare(ctx, r.source, given, r.CacheLimit, r.Observer)
	if err == nil {
		r.corpus, err = newCorpus(examples)
	}
	if err == nil {
		r.corpus.spell(func(caption string) []string { return metrics.Tokenize(r.book.Unnamed(caption)) })
	}
	return len(given) - len(examples), err
}

func (r *run) begin() (err error) {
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

func (r *run) reopen() (err error) {
	r.model, err = trained.ReadDescription(r.folder.description())
	return err
}

func (r *run) needs() (memory, disk int64) {
	return 800_000_000 + 700_000_000*int64(len(r.Devices)), 1_000_000_000
}

func (r *run) shape(saved state) error {
	err := r.addPart(r.model.Parameters(), learn.Initial(0))
	if err == nil && len(saved.Updates) > 1 {
		err = r.loadPart(0, trained.EncoderFile, r.source.Parameters)
	}
	return err
}

func (r *run) plan() Plan {
	r.corpus.encode(r.model.Vocabulary.Encoder())
	return Plan{Design: r.model.Design, Encoder: r.model.Encoder, Validation: len(r.corpus.validation), Words: r.model.Vocabulary.Size()}
}

func (r *run) files() map[string]string {
	best := r.state.History.Best(r.Recipe.Select)
	return map[string]string{
		trained.DescriptionFile: r.folder.description(),
		trained.DecoderFile:     r.folder.weights(best.Number, trained.DecoderFile),
		trained.EncoderFile:     r.folder.weights(best.EncoderFrom, trained.EncoderFile),
	}
}

// Published reports whether a model is one of the two published captioners.
func Published(store *models.Store, name string) bool {
	installed, err := store.Find(name)
	return err == nil && installed.Has(trained.DescriptionFile)
}
