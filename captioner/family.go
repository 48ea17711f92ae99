package captioner

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"descry/captioner/internal/bpe"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/smolvlm"
	"descry/captioner/internal/trained"
	"descry/models/onnx"
)

// locate returns the path of one of a model's files.
type locate func(name string) (string, error)

// family is a kind of captioner: its files, and how they become a running model.
type family struct {
	files         []string
	exportVersion int
	export        func(ctx context.Context, path locate, dir string, target graph.Target) error
	open          func(path locate, dir string, options onnx.Options) (model, error)
	// manual explains an export's inputs and outputs.
	manual string
}

const (
	configFile    = smolvlm.ConfigFile
	tokenizerFile = smolvlm.TokenizerFile
	weightsFile   = smolvlm.WeightsFile
)

func familyOf(has func(file string) bool) family {
	if has(trained.DescriptionFile) {
		return family{
			files:         []string{trained.DescriptionFile, trained.EncoderFile, trained.DecoderFile},
			exportVersion: trained.ExportVersion, export: exportTrained, open: openTrained, manual: trained.Manual,
		}
	}
	return family{
		files:         []string{configFile, tokenizerFile, weightsFile},
		exportVersion: smolvlm.ExportVersion, export: exportSmolVLM, open: openSmolVLM, manual: smolvlm.Manual,
	}
}

func read[T any](path locate, file string, parse func(path string) (T, error)) (parsed T, err error) {
	found, err := path(file)
	if err != nil {
		return parsed, err
	}
	return parse(found)
}

func exportSmolVLM(ctx context.Context, path locate, dir string, target graph.Target) error {
	config, err := read(path, configFile, smolvlm.ReadConfig)
	if err != nil {
		return err
	}
	weights, err := read(path, weightsFile, checkpoint.Open)
	if err != nil {
		return err
	}
	return errors.Join(config.Export(ctx, dir, target, weights), weights.Close())
}

func openSmolVLM(path locate, dir string, options onnx.Options) (model, error) {
	return openChatty(path, dir, options)
}

func openChatty(path locate, dir string, options onnx.Options) (chattyModel, error) {
	config, err := read(path, configFile, smolvlm.ReadConfig)
	if err != nil {
		return chattyModel{}, err
	}
	var tokenizer *bpe.Tokenizer
	var reading errgroup.Group
	reading.Go(func() (err error) {
		tokenizer, err = read(path, tokenizerFile, bpe.Load)
		return err
	})
	graphs, err := smolvlm.OpenGraphs(dir, config, graph.TargetFor(options.Device), options)
	if unread := reading.Wait(); err != nil {
		return chattyModel{}, err
	} else if unread != nil {
		return chattyModel{}, errors.Join(unread, graphs.Close())
	}
	opened, err := smolvlm.NewModel(graphs, tokenizer)
	if err != nil {
		return chattyModel{}, errors.Join(err, graphs.Close())
	}
	return chattyModel{opened}, nil
}

func exportTrained(ctx context.Context, path locate, dir string, target graph.Target) error {
	description, descriptionErr := read(path, trained.DescriptionFile, trained.ReadDescription)
	encoder, encoderErr := path(trained.EncoderFile)
	decoder, decoderErr := path(trained.DecoderFile)
	if err := errors.Join(descriptionErr, encoderErr, decoderErr); err != nil {
		return err
	}
	return description.Export(ctx, dir, target, encoder, decoder)
}

func openTrained(path locate, dir string, options onnx.Options) (model, error) {
	description, err := read(path, trained.DescriptionFile, trained.ReadDescription)
	if err != nil {
		return nil, err
	}
	opened, err := description.Open(dir, options)
	return trainedModel{opened}, err
}
