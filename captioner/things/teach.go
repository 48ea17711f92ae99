package things

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"descry/captioner"
	"descry/captioner/internal/phrase"
	"descry/models"
)

// Cosines between two photos.
const (
	// samePhoto is passed by a copy, even one that was saved again, and by no second photo.
	samePhoto = 0.993
	// Below unrelated a photo is of something else. It may be if it is below odd, and further off than the rest by oddMargin.
	unrelated = 0.7
	odd       = 0.82
	oddMargin = 0.1
)

// Why a thing was not learned.
var (
	ErrPerson = errors.New("it is a person")
	ErrTooFew = errors.New("too few photos can be used")
	ErrNoNoun = errors.New("its kind is not known")
	ErrFull   = fmt.Errorf("a thing can have at most %d photos", MostPhotos)
)

// Objection is what is wrong with a photo to teach from.
type Objection int

// The objections. All but Odd leave the photo out.
const (
	Fine Objection = iota
	Odd
	Unrelated
	Repeated
	Blank
	Person
)

// Photo is one to teach from.
type Photo struct {
	// Source says which it is.
	Source    string
	Flaw      captioner.Flaw
	Objection Objection

	vector Vector
	pet    bool
}

// Lesson is some photos of one thing. Set its fields, Show it each photo, and then Teach.
type Lesson struct {
	Name string
	// Noun, if it is not given, is taken from a caption.
	Noun string
	// New needs a name that is free, and enough photos at once. Known needs one that is taken.
	New, Known bool
	Photos     []Photo

	// scenes has the first few that are fine, by their photos' places, for a caption.
	scenes map[int]*captioner.Scene
}

// Check refuses a lesson that cannot succeed, before any photo is looked at.
func (l *Lesson) Check(book *Book, photos int) error {
	thing, err := book.Find(l.Name)
	switch {
	case err == nil && l.New:
		return &NameError{thing.Name, ErrTaken}
	case err != nil && (l.Known || !errors.Is(err, ErrUnknown)):
		return err
	case photos > MostPhotos || thing != nil && len(thing.Photos)+photos > MostPhotos:
		return ErrFull
	case l.New && photos < FewestPhotos:
		return ErrTooFew
	case phrase.IsPerson(l.Noun):
		return ErrPerson
	}
	return nil
}

// Show looks at one more photo.
func (l *Lesson) Show(ctx context.Context, source string, scene *captioner.Scene) error {
	portrait, err := scene.Portrait(ctx)
	if err != nil {
		return err
	}
	views, _, err := scene.Views(ctx)
	if err != nil {
		return err
	}
	photo := Photo{Source: source, Flaw: portrait.Flaw, vector: *views[0].Vector, pet: portrait.Pet}
	switch {
	case portrait.Blank:
		photo.Objection, photo.Flaw = Blank, 0
	case portrait.Person:
		photo.Objection = Person
	case l.scenes == nil:
		l.scenes = map[int]*captioner.Scene{len(l.Photos): scene}
	case len(l.scenes) < FewestPhotos:
		l.scenes[len(l.Photos)] = scene
	}
	l.Photos = append(l.Photos, photo)
	return nil
}

// Teach stores what can be learned, and returns the thing. Even when it fails, each photo has its objection.
func (l *Lesson) Teach(ctx context.Context, folders models.Folders) (learned Thing, err error) {
	book, err := Load(folders)
	if err != nil {
		return learned, err
	}
	known, _ := book.Find(l.Name) // Change asks again, under the lock.
	if known != nil {
		learned = *known
	}
	fresh := l.sift(learned.Photos)
	if l.count(func(p Photo) bool { return p.Objection == Person }) > len(fresh) {
		return learned, ErrPerson
	} else if len(fresh) == 0 || l.New && len(fresh) < FewestPhotos {
		return learned, ErrTooFew
	}
	if known == nil {
		learned.Pet = 2*l.count(func(p Photo) bool { return p.pet && p.Objection <= Odd }) >= len(fresh)
		if learned.Name, err = Tidy(l.Name); err == nil {
			learned.Noun, err = l.noun(ctx, learned.Pet)
		}
	}
	if err != nil {
		return learned, err
	}
	err = Change(folders, func(book *Book) error {
		thing, unknown := book.Find(l.Name)
		if err := l.Check(book, len(fresh)); err != nil {
			return err
		} else if unknown != nil {
			learned.Photos = fresh
			return book.Add(learned)
		}
		thing.Photos = append(thing.Photos, fresh...)
		thing.Others = slices.DeleteFunc(thing.Others, func(denied Vector) bool { return denied.nearest(fresh) > samePhoto })
		learned = *thing
		return nil
	})
	return learned, err
}

func (l *Lesson) count(counts func(Photo) bool) int {
	return len(l.Photos) - len(slices.DeleteFunc(slices.Clone(l.Photos), counts))
}

// sift objects to copies and strays, and returns the vectors of the rest.
func (l *Lesson) sift(taught []Vector) (fresh []Vector) {
	all, places := slices.Clone(taught), map[int]int{}
	for i, photo := range l.Photos {
		if photo.Objection == Fine && photo.vector.nearest(all) > samePhoto {
			l.Photos[i].Objection = Repeated
		} else if photo.Objection == Fine {
			places[i], all = len(all), append(all, photo.vector)
		}
	}
	for i, photo := range l.Photos {
		at, stands := places[i]
		if !stands {
			continue
		}
		rest := slices.Delete(slices.Clone(all), at, at+1)
		// New photos that agree among themselves may still be of another thing with the same name.
		switch nearest := photo.vector.nearest(rest); {
		case len(rest) > 0 && nearest < unrelated, len(taught) > 0 && photo.vector.nearest(taught) < unrelated:
			l.Photos[i].Objection = Unrelated
			continue
		case len(rest) > 1 && nearest < min(odd, rest[0].nearest(rest[1:])-oddMargin):
			// A new thing can do without it. For a known one it may be the very view that was being missed.
			if l.Photos[i].Objection = Odd; len(taught) == 0 && len(rest) >= FewestPhotos {
				l.Photos[i].Objection = Unrelated
				continue
			}
		}
		fresh = append(fresh, photo.vector)
	}
	return fresh
}

// noun captions the photos in turn, until one gives it.
func (l *Lesson) noun(ctx context.Context, pet bool) (string, error) {
	if l.Noun != "" {
		return Tidy(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(l.Noun), "a "), "an "))
	}
	for i, photo := range l.Photos {
		if l.scenes[i] == nil || photo.Objection != Fine {
			continue
		}
		gist, err := l.scenes[i].Gist(ctx)
		noun, person := phrase.Subject(gist, pet)
		if person {
			return "", ErrPerson
		} else if err != nil || noun != "" {
			return noun, err
		}
	}
	return "", ErrNoNoun
}
