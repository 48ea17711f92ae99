// Package captioner says what is in a picture, on this machine.
//
// Open a Captioner once, Look at each picture, and have the Scene Describe it, Read it, or answer what you Ask.
package captioner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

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
	// Threads is how many of the CPU's work on one picture. Zero means one for each core.
	Threads int
}

// Captioner is a model, loaded on a device. It is safe for concurrent use.
type Captioner struct {
	installed *models.Installed
	base      string
	// auto means that no device was named, so the engine may be replaced.
	auto   bool
	engine atomic.Pointer[engine]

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
	c := &Captioner{installed: installed, auto: asked.Provider == onnx.Auto, store: store, options: options}
	if err := c.start(ctx, asked); err != nil {
		return nil, err
	}
	return c, nil
}

// Model returns the model's name.
func (c *Captioner) Model() string { return c.installed.Name }

// Device returns the device in use, as Options names it.
func (c *Captioner) Device() string { return c.engine.Load().Device.String() }

// DeviceReason returns the graphics card's name, or why auto uses none. It is empty for a named device.
func (c *Captioner) DeviceReason() string { return c.engine.Load().Reason }

// Close waits for work in progress, and frees the models.
func (c *Captioner) Close() error { return errors.Join(c.engine.Load().Close(), c.aids.close()) }
