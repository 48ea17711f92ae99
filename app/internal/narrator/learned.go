package narrator

import (
	"context"
	"errors"
	"slices"

	"descry/app/internal/corrections"
	"descry/captioner"
	"descry/captioner/things"
	"descry/models"
)

// Learned is what the user has taught and corrected. The zero value has nothing.
type Learned struct {
	Book        things.Book
	Corrections corrections.List
}

// LoadLearned returns what can be read, even with an error.
func LoadLearned(folders models.Folders) (Learned, error) {
	book, bookErr := things.Load(folders)
	list, err := corrections.In(folders).List()
	return Learned{*book, list}, errors.Join(bookErr, err)
}

// sightings finds the taught things in a scene. Without the sorter there are none, and the caption says that it is unchecked.
func (t *telling) sightings(ctx context.Context, of *captioner.Scene, found captioner.Caption) ([]things.Sighting, error) {
	if found.Unsorted {
		return nil, nil
	}
	seen, err := t.subject.Learned.Book.Look(ctx, of)
	for _, one := range seen {
		if !slices.Contains(t.Things, one.Name) {
			t.Things = append(t.Things, one.Name)
		}
	}
	return seen, err
}

// word returns a scene's caption as it is reported, and as it is said: corrected, or else with any names.
func (t *telling) word(ctx context.Context, of *captioner.Scene, found captioner.Caption) (captioner.Caption, string, error) {
	seen, err := t.sightings(ctx, of, found)
	if fixed := t.subject.Learned.Corrections.For(of.Image()); fixed != nil {
		t.Corrected = true
		return captioner.Caption{Text: fixed.Text, Confidence: 1}, corrected(fixed), err
	}
	return found, withNames(found, seen, of.Image().Rect), err
}
