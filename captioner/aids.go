package captioner

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/siglip"
	"descry/captioner/internal/sorter"
	"descry/models"
)

// aids are the models that work beside the captioner. Each is loaded when first needed.
type aids struct {
	mutex       sync.Mutex
	sorter      *sorter.Sorter
	sorterTried bool
	reader      *Reader
	// answerer takes questions for a trained model, which only captions.
	answerer *Captioner
	// retreated is true until the user has been told.
	retreated atomic.Bool
}

// Prepare loads the sorter, which tells pictures from text. Without it captions are marked Unsorted.
// Describe tries this once by itself; call it to learn why that fails, or after downloading models.Sorter.
func (c *Captioner) Prepare(ctx context.Context) error {
	c.aids.mutex.Lock()
	defer c.aids.mutex.Unlock()
	return c.prepare(ctx)
}

func (c *Captioner) prepare(ctx context.Context) error {
	if c.aids.sorter != nil {
		return nil
	}
	defer func() { c.aids.sorterTried = ctx.Err() == nil }()
	installed, err := c.store.Find(models.Sorter)
	if err != nil {
		return err
	}
	device := c.engine.Load().Device
	target := graph.TargetFor(device)
	key := models.Key{Source: installed, Target: "sorter-" + string(target), Version: sorter.ExportVersion}
	dir, err := c.store.Derive(ctx, key, installed.Size(), func(dir string) error {
		tokenizer, err := read(installed.Path, tokenizerFile, siglip.LoadTokenizer)
		if err != nil {
			return err
		}
		weights, err := read(installed.Path, weightsFile, checkpoint.Open)
		if err != nil {
			return err
		}
		return errors.Join(sorter.Export(ctx, dir, target, weights, tokenizer), weights.Close())
	})
	if err == nil {
		c.aids.sorter, err = sorter.Open(dir, c.on(device))
	}
	return err
}

// sorter returns nil if there is none.
func (c *Captioner) sorter(ctx context.Context) *sorter.Sorter {
	c.aids.mutex.Lock()
	defer c.aids.mutex.Unlock()
	if !c.aids.sorterTried {
		_ = c.prepare(ctx) // The captions will say that they are unsorted.
	}
	return c.aids.sorter
}

func (c *Captioner) reader(ctx context.Context) (_ *Reader, err error) {
	c.aids.mutex.Lock()
	defer c.aids.mutex.Unlock()
	if c.aids.reader == nil {
		c.aids.reader, err = OpenReader(ctx, c.store, c.options)
	}
	return c.aids.reader, err
}

func (c *Captioner) answerer(ctx context.Context) (_ *Captioner, err error) {
	c.aids.mutex.Lock()
	defer c.aids.mutex.Unlock()
	if c.aids.answerer == nil {
		c.aids.answerer, err = Open(ctx, c.store, Options{Device: c.options.Device, Threads: c.options.Threads})
	}
	return c.aids.answerer, err
}

func (a *aids) dropSorter() (err error) {
	if a.sorter != nil {
		err = a.sorter.Close()
	}
	a.sorter, a.sorterTried = nil, false
	return err
}

func (a *aids) close() error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	err := a.dropSorter()
	a.sorterTried = true
	if a.reader != nil {
		err = errors.Join(err, a.reader.Close())
	}
	if a.answerer != nil {
		err = errors.Join(err, a.answerer.Close())
	}
	return err
}
