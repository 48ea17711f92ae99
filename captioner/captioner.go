// Package captioner says what is in a picture, on this machine.
//
// Open a Captioner once, Look at each picture, and have the Scene Describe it, Read it, or answer what you Ask.
package captioner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"descry/captioner/internal/adapter"
	"descry/captioner/internal/graph"
	"descry/models"
	"descry/models/onnx"
)

// Options picks a model and a device. The zero value picks the defaults.
type Options struct {
	// Model is the name of a captioner in the store.
	Model string
	// Device is auto, cpu, webgpu, cuda[:N], directml or coreml. One that is named and fails is an error.
	Device string
	// Reader is the name of a reader in the store, or Tesseract.
	Reader string
}

// Captioner is a model, loaded on a device. It is safe for concurrent use.
type Captioner struct {
	name   string
	base   string
	choice onnx.Choice
	model  model

	store   *models.Store
	options Options
	aids    aids
}

// Open loads a model that is installed. It never downloads. On first use it
// exports the model for the device, which the store reports as progress.
func Open(ctx context.Context, store *models.Store, options Options) (*Captioner, error) {
	asked, err := onnx.ParseDevice(options.Device)
	if err != nil {
		return nil, err
	}
	installed, err := store.Find(cmp.Or(options.Model, models.DefaultCaptioner))
	if err != nil {
		return nil, err
	}
	if installed.Role != models.Captioner {
		return nil, fmt.Errorf("the model %s is not a captioner; its role is %s", installed.Name, installed.Role)
	}
	c := &Captioner{name: installed.Name, store: store, options: options}
	c.choice, err = onnx.Choose(ctx, asked, func(device onnx.Device) error { return c.load(ctx, installed, device) })
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Captioner) open(ctx context.Context, installed *models.Installed, device onnx.Device) (model, error) {
	if installed.Has(adapter.DescriptionFile) {
		return c.openAdapted(ctx, installed, device)
	}
	kind, target := familyOf(installed.Has), graph.TargetFor(device)
	key := models.Key{Source: installed, Target: string(target), Version: kind.exportVersion}
	dir, err := c.store.Derive(ctx, key, installed.Size(), func(dir string) error { return kind.export(ctx, installed.Path, dir, target) })
	if err != nil {
		return nil, err
	}
	return kind.open(installed.Path, dir, onnx.Options{Device: device})
}

func (c *Captioner) load(ctx context.Context, installed *models.Installed, device onnx.Device) (err error) {
	if c.model, err = c.open(ctx, installed, device); err != nil || device.Provider == onnx.CPU {
		return err
	}
	// A graphics card shows its faults only when it runs, and compiles its shaders then too.
	seen, err := c.model.look(ctx, image.NewGray(image.Rect(0, 0, 1, 1)))
	if err == nil {
		_, err = seen.Caption(ctx, 1)
	}
	if err != nil {
		return errors.Join(err, c.model.Close())
	}
	return nil
}

// Model returns the model's name.
func (c *Captioner) Model() string { return c.name }

// Device returns the device in use, as Options names it.
func (c *Captioner) Device() string { return c.choice.Device.String() }

// DeviceReason returns the graphics card's name, or why auto uses none. It is empty for a named device.
func (c *Captioner) DeviceReason() string { return c.choice.Reason }

// Close waits for work in progress, and frees the models.
func (c *Captioner) Close() error { return errors.Join(c.model.Close(), c.aids.close()) }
