package onnx

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	ort "github.com/yalue/onnxruntime_go"
)

// Choice is the device that Choose settled on.
type Choice struct {
	Device Device
	// Reason is the graphics card's name, or why none is used. It is empty for a named device.
	Reason string
}

// Work is what a device is wanted for.
type Work struct {
	// Name keys the remembered choice, which is kept in the folder Cache.
	Name, Cache string
	// Start loads the work on a device, and Stop frees it.
	Start func(Device) error
	Stop  func() error
	// Sample does a typical piece of it. Any words that it gives are compared with the CPU's.
	Sample func() (string, error)
}

// Choose starts the work on the device asked for. A named device that fails is an error.
//
// For Auto it times each way of using a graphics card, and the CPU, once for this machine, and takes the fastest that works.
func Choose(ctx context.Context, asked Device, work Work) (Choice, error) {
	if err := Load(); err != nil {
		return Choice{}, err
	}
	start := work.Start
	work.Start = func(device Device) error {
		if err := Available(device); err != nil { // before time is spent on an export
			return err
		}
		return start(device)
	}
	if asked.Provider != Auto {
		return Choice{Device: asked}, work.begin(asked)
	}
	cards, why := Cards()
	return work.choose(ctx, cards, why)
}

// Available returns why a device cannot be used, or nil.
func Available(device Device) error {
	options, err := newSessionOptions(Options{Device: device})
	if err != nil {
		return err
	}
	return options.Destroy()
}

// Cards lists the ways of using this machine's graphics card, with its name as each one's reason. If there is none it says why.
func Cards() ([]Choice, string) {
	return cardsOf(Adapters(), func(device Device) bool { return Available(device) == nil })
}

func cardsOf(adapters []Adapter, available func(Device) bool) (cards []Choice, whyNone string) {
	best, found := BestAdapter(adapters)
	if !found {
		return nil, "no graphics card was found"
	} else if best.Kind == Software {
		return nil, best.Name + " only imitates a graphics card, and is slower"
	}
	for _, provider := range []Provider{CUDA, WebGPU, DirectML, CoreML} {
		if device := (Device{Provider: provider}); available(device) {
			cards = append(cards, Choice{device, best.Name})
		}
	}
	return cards, "the runtime cannot use " + best.Name
}

var processor = Device{Provider: CPU}

// begin tries a card at once, since that shows its faults and compiles its shaders.
func (w Work) begin(device Device) error {
	if err := w.Start(device); err != nil || device == processor {
		return err
	}
	if _, err := w.Sample(); err != nil {
		return errors.Join(err, w.Stop())
	}
	return nil
}

func (w Work) choose(ctx context.Context, cards []Choice, whyNone string) (Choice, error) {
	choice := Choice{processor, whyNone}
	if len(cards) > 0 {
		key, memory := fmt.Sprint(w.Name, cards, runtime.NumCPU(), ort.GetVersion()), remembered(w.Cache)
		var known bool
		if choice, known = memory[key]; !known {
			var settled bool
			if choice, settled = w.race(cards); ctx.Err() != nil {
				return choice, ctx.Err()
			} else if memory[key] = choice; settled {
				memory.save(w.Cache)
			}
		}
	}
	err := w.begin(choice.Device)
	if err == nil || choice.Device == processor || ctx.Err() != nil {
		return choice, err
	}
	return Choice{processor, fmt.Sprintf("%s failed: %v", choice.Reason, err)}, w.begin(processor)
}

// race is not settled if anything failed, which may pass.
func (w Work) race(cards []Choice) (best Choice, settled bool) {
	usual, least, err := w.time(processor)
	best, settled = Choice{processor, "it is faster than " + cards[0].Reason}, err == nil
	for i := 0; i < len(cards) && err == nil; i++ {
		words, took, err := w.time(cards[i].Device)
		switch {
		case err == nil && took < least && agree(words, usual):
			best, least, settled = cards[i], took, true
		case best.Device != processor:
		case err != nil:
			best.Reason, settled = fmt.Sprintf("%s failed: %v", cards[i].Reason, err), false
		case !agree(words, usual):
			best.Reason = cards[i].Reason + " gives wrong results"
		}
	}
	return best, settled
}

// time takes the second of two samples, when all is warm.
func (w Work) time(device Device) (words string, took time.Duration, err error) {
	if err := w.Start(device); err != nil {
		return "", 0, err
	}
	for i := 0; i < 2 && err == nil; i++ {
		started := time.Now()
		words, err = w.Sample()
		took = time.Since(started)
	}
	return words, took, errors.Join(err, w.Stop())
}

// agree allows for near ties, which each device breaks in its own way.
func agree(words, usual string) bool {
	got, wanted := strings.Fields(words), strings.Fields(usual)
	missing := slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return slices.Contains(got, word) })
	return 3*len(missing) <= 2*len(wanted)
}

// choices is a cache: if it cannot be read or written, the devices are only timed again.
type choices map[string]Choice

const choicesFile = "devices.json"

func remembered(dir string) (known choices) {
	data, _ := os.ReadFile(filepath.Join(dir, choicesFile))
	if json.Unmarshal(data, &known) != nil || known == nil {
		return choices{}
	}
	return known
}

func (c choices) save(dir string) {
	if data, err := json.Marshal(c); err == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = atomic.WriteFile(filepath.Join(dir, choicesFile), bytes.NewReader(data))
	}
}
