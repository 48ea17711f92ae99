package captioner

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"descry/captioner/internal/adapter"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/smolvlm"
	"descry/models"
	"descry/models/onnx"
)

// Base returns the name of the model that this one adapts, or nothing if it is no adapter.
func (c *Captioner) Base() string { return c.base }

// openAdapted loads an adapter's base, and beside it the decoder that they merge into.
func (c *Captioner) openAdapted(ctx context.Context, device onnx.Device) (model, error) {
	found, err := adapter.Open(c.installed)
	if err != nil {
		return nil, err
	}
	target, options := graph.TargetFor(device), c.on(device)
	baseDir, err := found.Model.Exported(ctx, target)
	if err != nil {
		return nil, err
	}
	key := models.Key{Source: c.installed, Target: string(target), Version: smolvlm.ExportVersion}
	dir, err := c.store.Derive(ctx, key, found.Model.Size()/2, func(dir string) error { return found.Export(ctx, dir, target) })
	if err != nil {
		return nil, err
	}
	base, err := openChatty(found.Model.Path, baseDir, options)
	if err != nil {
		return nil, err
	}
	if err := base.Adapt(dir, found.Openings, options); err != nil {
		return nil, errors.Join(err, base.Close())
	}
	if c.base == "" { // It may be read while the CPU takes over.
		c.base = found.Base
	}
	return base, nil
}

// recogniseAdapter needs no base, which may be installed later.
func recogniseAdapter(dir string) (models.Import, error) {
	files := map[string]string{adapter.DescriptionFile: filepath.Join(dir, adapter.DescriptionFile), adapter.WeightsFile: filepath.Join(dir, adapter.WeightsFile)}
	_, err := adapter.Read(files[adapter.DescriptionFile])
	return models.Import{Role: models.Captioner, Files: files}, errors.Join(err, checkpoint.With(files[adapter.WeightsFile], func(*checkpoint.File) error { return nil }))
}

func exportAdapted(ctx context.Context, installed *models.Installed, dir string) error {
	found, err := adapter.Open(installed)
	if err != nil {
		return err
	}
	const asFloat32WithTwoDecoders = 4
	if err := models.MakeRoom(dir, asFloat32WithTwoDecoders*found.Model.Size()); err != nil {
		return err
	}
	if err := exportSmolVLM(ctx, found.Model.Path, dir, graph.Float); err != nil {
		return err
	}
	return errors.Join(found.Export(ctx, dir, graph.Float), os.WriteFile(filepath.Join(dir, readme), []byte(smolvlm.Manual+adapter.Manual), 0o600))
}
