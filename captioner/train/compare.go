package train

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"descry/assets"
	"descry/captioner"
	"descry/captioner/dataset"
	"descry/captioner/picture"
	"descry/captioner/things"
	"descry/models"
	"descry/models/onnx"
)

// DefaultCompared is as many held-out pictures as take a few minutes.
const DefaultCompared = 30

// Comparison is two captioners to judge, as describing uses them.
type Comparison struct {
	Store    *models.Store
	Old, New string
	Device   onnx.Device
	// Data gives the held-out pictures, of which Most are used.
	Data     *dataset.Set
	Most     int
	Observer Observer
}

// specimen is a picture to compare on.
type specimen struct {
	Pair
	open func() (*picture.Picture, error)
}

// Run captions the held-out pictures, and the general ones that come with Descry, with both models.
func (c Comparison) Run(ctx context.Context) (Findings, error) {
	own, err := c.heldOut(ctx)
	if err != nil {
		return Findings{}, err
	}
	general, err := generalSpecimens()
	if err != nil {
		return Findings{}, err
	}
	all := slices.Concat(own, general)
	advance := counter(c.Observer, Comparing, 2*len(all))
	both, err := c.caption(ctx, c.New, all, advance)
	if err == nil && !both {
		_, err = c.caption(ctx, c.Old, all, advance)
	}
	return Findings{Old: c.Old, New: c.New, Own: trialOf(own), General: trialOf(general)}, err
}

func (c Comparison) heldOut(ctx context.Context) (own []*specimen, _ error) {
	book, err := things.Load(c.Store.Folders())
	if err != nil {
		return nil, err
	}
	examples, err := distinct(ctx, c.Data.Examples)
	for _, one := range examples {
		if len(own) == c.Most || one.Split != dataset.Validation && one.Split != dataset.Test {
			continue
		}
		open := func() (*picture.Picture, error) { return picture.Open(one.Path) }
		if _, fault := open(); fault != nil {
			c.Observer.Skipped(dataset.Skipped{Source: one.Path, Reason: fault})
			continue
		}
		next := &specimen{Pair{Path: one.Path}, open}
		for _, caption := range one.Captions {
			next.References = append(next.References, sentence(book.Unnamed(caption)))
		}
		own = append(own, next)
	}
	return own, err
}

func generalSpecimens() (all []*specimen, _ error) {
	var captions map[string][]string
	data, err := assets.General.ReadFile("general/captions.json")
	if err == nil {
		err = json.Unmarshal(data, &captions)
	}
	for _, name := range slices.Sorted(maps.Keys(captions)) {
		encoded, readErr := assets.General.ReadFile("general/" + name)
		err = errors.Join(err, readErr)
		all = append(all, &specimen{Pair{Path: name, References: captions[name]}, func() (*picture.Picture, error) { return picture.Read(bytes.NewReader(encoded)) }})
	}
	return all, err
}

// caption fills in one model's side. If that is an adapter of the other it fills in both, since they share most of the work.
func (c Comparison) caption(ctx context.Context, name string, all []*specimen, advance func(int)) (both bool, err error) {
	model, err := captioner.Open(ctx, c.Store, captioner.Options{Model: name, Device: c.Device.String()})
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, model.Close()) }()
	both = name == c.New && (strings.EqualFold(model.Base(), c.Old) || strings.EqualFold(c.Old, c.New))
	for _, one := range all {
		photo, err := one.open()
		if err != nil {
			return false, err
		}
		scene, sides := model.Look(photo.Image), map[*string]bool{&one.New: name == c.New, &one.Old: name != c.New || both}
		done := 0
		for side, wanted := range sides {
			if !wanted {
				continue
			}
			caption, err := scene.Caption(ctx, captioner.Request{Unadapted: side == &one.Old && strings.EqualFold(model.Base(), c.Old)})
			if err != nil {
				return false, err
			}
			*side, done = caption.Text, done+1
		}
		advance(done)
	}
	return both, nil
}
