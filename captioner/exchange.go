package captioner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"descry/captioner/internal/adapter"
	"descry/captioner/internal/bpe"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/encoder"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/ocr"
	"descry/captioner/internal/smolvlm"
	"descry/captioner/internal/trained"
	"descry/models"
)

// ErrNoModel means that a folder holds no model that this package knows.
var ErrNoModel = errors.New("no model was found")

// Recognise returns the import for a folder that holds a captioner, a reader or an
// encoder, having checked that its weights fit its description. The caller names it.
func Recognise(dir string) (models.Import, error) {
	path := func(name string) (string, error) { return filepath.Join(dir, name), nil }
	has := func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && info.Mode().IsRegular()
	}
	if has(adapter.DescriptionFile) {
		return recogniseAdapter(dir)
	}
	weights, findErr := encoder.WeightsIn(dir)
	if !has(trained.DescriptionFile) {
		if findErr != nil {
			files, err := ocr.FilesIn(dir)
			if errors.Is(err, ocr.ErrNoReader) {
				err = errors.Join(ErrNoModel, findErr)
			}
			return models.Import{Role: models.Reader, Files: files}, err
		}
		if found, err := encoder.Read(weights, 0); err == nil {
			files := map[string]string{encoder.WeightsFile: weights}
			if has(tokenizerFile) { // SigLIP needs it to sort
				files[tokenizerFile] = filepath.Join(dir, tokenizerFile)
			}
			return models.Import{Role: models.Encoder, Files: files}, holds(weights, found.Parameters)
		} else if !errors.Is(err, encoder.ErrUnknown) || !has(configFile) {
			return models.Import{}, err
		}
	}

	found := models.Import{Role: models.Captioner, Files: map[string]string{}}
	for _, name := range familyOf(has).files {
		if found.Files[name] = filepath.Join(dir, name); !has(name) {
			return models.Import{}, fmt.Errorf("the folder has no %s", name)
		}
	}
	if has(trained.DescriptionFile) {
		return found, checkTrained(found.Files)
	}
	config, err := read(path, configFile, smolvlm.ReadConfig)
	if err != nil {
		return models.Import{}, err
	}
	_, err = read(path, tokenizerFile, bpe.Load)
	return found, errors.Join(err, holds(found.Files[weightsFile], config.Parameters()))
}

func checkTrained(files map[string]string) error {
	description, err := trained.ReadDescription(files[trained.DescriptionFile])
	if err != nil {
		return err
	}
	found, err := encoder.Read(files[trained.EncoderFile], description.ImageSize)
	if err != nil {
		return err
	}
	return errors.Join(description.CheckEncoder(found), holds(files[trained.EncoderFile], found.Parameters), holds(files[trained.DecoderFile], description.Parameters()))
}

func holds(path string, parameters []graph.Parameter) error {
	return checkpoint.With(path, func(file *checkpoint.File) error {
		for _, parameter := range parameters {
			if err := file.Check(parameter.Name, parameter.Shape.Ints()); err != nil {
				return err
			}
		}
		return nil
	})
}

// Trained reports whether a model is one that Descry trained, and so cannot be downloaded again.
func Trained(installed *models.Installed) bool {
	return installed.Has(trained.DescriptionFile) || installed.Has(adapter.DescriptionFile)
}

const readme = "README.md"

// Export writes a captioner into dir as float32 ONNX that any ONNX Runtime can run, with a README.md on its inputs and outputs.
func Export(ctx context.Context, installed *models.Installed, dir string) error {
	if installed.Has(adapter.DescriptionFile) {
		return exportAdapted(ctx, installed, dir)
	}
	kind, target := familyOf(installed.Has), graph.Float
	if installed.Has(trained.DescriptionFile) {
		target = graph.Plain
	}
	if err := kind.export(ctx, installed.Path, dir, target); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, readme), []byte(kind.manual), 0o600)
}
