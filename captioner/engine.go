package captioner

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"descry/assets"
	"descry/captioner/internal/adapter"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/search"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/onnx"
)

// engine is the model, on one device.
type engine struct {
	model
	onnx.Choice
}

// start loads the model on the device asked for.
func (c *Captioner) start(ctx context.Context, asked onnx.Device) (err error) {
	var started engine
	started.Choice, err = onnx.Choose(ctx, asked, onnx.Work{
		Name: "captioning with " + c.installed.Revision(), Cache: c.store.Folders().Cache,
		Start: func(device onnx.Device) (err error) {
			started.model, err = c.open(ctx, device)
			return err
		},
		Sample: func() (string, error) { return captionSample(ctx, started.model) },
		Stop:   func() error { return started.Close() }, //nolint:gocritic // The model is set later.
	})
	if err == nil {
		c.engine.Store(&started)
	}
	return err
}

func (c *Captioner) open(ctx context.Context, device onnx.Device) (model, error) {
	installed := c.installed
	if installed.Has(adapter.DescriptionFile) {
		return c.openAdapted(ctx, device)
	}
	kind, target := familyOf(installed.Has), graph.TargetFor(device)
	key := models.Key{Source: installed, Target: string(target), Version: kind.exportVersion}
	dir, err := c.store.Derive(ctx, key, installed.Size(), func(dir string) error { return kind.export(ctx, installed.Path, dir, target) })
	if err != nil {
		return nil, err
	}
	return kind.open(installed.Path, dir, c.on(device))
}

func (c *Captioner) on(device onnx.Device) onnx.Options {
	return onnx.Options{Device: device, Threads: c.options.Threads}
}

func captionSample(ctx context.Context, loaded model) (string, error) {
	sample, err := picture.Read(bytes.NewReader(assets.Sample))
	if err != nil {
		return "", err
	}
	seen, err := loaded.look(ctx, sample.Image)
	if err != nil {
		return "", err
	}
	found, err := seen.Caption(ctx, 1)
	if err != nil || len(found) == 0 {
		return "", err
	}
	return loaded.Text(found[0].Tokens), nil
}

// onDevice does some work with the scene's models. If auto's graphics card fails, it does that again on the CPU.
func (s *Scene) onDevice(ctx context.Context, work func() error) error {
	used := s.captioner.engine.Load()
	if s.seenBy != used {
		s.sight, s.seenBy = nil, used
	}
	err := work()
	if err == nil || ctx.Err() != nil || !s.captioner.retreat(ctx, used, err) {
		return err
	}
	return s.onDevice(ctx, work)
}

// retreat reports whether the CPU has now taken over from an engine on which some work failed.
func (c *Captioner) retreat(ctx context.Context, failed *engine, cause error) bool {
	c.aids.mutex.Lock()
	defer c.aids.mutex.Unlock()
	if c.engine.Load() != failed {
		return true
	}
	_, isCards := errors.AsType[*onnx.DeviceError](cause)
	processor := onnx.Device{Provider: onnx.CPU}
	if !c.auto || failed.Device == processor || !isCards && !errors.Is(cause, search.ErrNotANumber) {
		return false
	}
	loaded, err := c.open(ctx, processor)
	if err != nil {
		return false
	}
	c.engine.Store(&engine{loaded, onnx.Choice{Device: processor, Reason: fmt.Sprintf("%s failed: %v", failed.Reason, cause)}})
	c.aids.retreated.Store(true)
	_ = errors.Join(failed.Close(), c.aids.dropSorter()) // A card that has failed may fail at this too.
	return true
}

// Retreated reports, once, that a graphics card that auto chose has failed in use, and that the CPU has taken over.
func (c *Captioner) Retreated() bool {
	c.aids.mutex.Lock()
	defer c.aids.mutex.Unlock()
	return c.aids.retreated.Swap(false) || c.aids.reader != nil && c.aids.reader.Retreated() || c.aids.answerer != nil && c.aids.answerer.Retreated()
}
