package narrator

import (
	"context"
	"errors"
	"slices"
	"strings"

	"descry/app/internal/corrections"
	"descry/app/internal/sources"
	"descry/captioner"
	"descry/captioner/things"
	"descry/models"
)

// Teacher changes what Descry has learned, with a captioner to look through. Each method returns what to say.
type Teacher struct {
	Model   *captioner.Captioner
	Folders models.Folders
}

// Teach learns a thing from files. What it says of each photo is worth hearing even when it fails.
func (t Teacher) Teach(ctx context.Context, lesson things.Lesson, all []sources.Source, open func(sources.Source) (*Subject, error)) (remarks []string, outcome string, err error) {
	for _, source := range all {
		subject, fault := open(source)
		if fault != nil {
			remarks = append(remarks, Unreadable(source.Path, fault))
		} else if err := lesson.Show(ctx, Name(source.Path), subject.scene(t.Model)); err != nil {
			return remarks, "", err
		}
	}
	thing, err := lesson.Teach(ctx, t.Folders)
	for _, photo := range lesson.Photos {
		if said := aboutPhoto(photo); said != "" {
			remarks = append(remarks, said)
		}
	}
	return remarks, taught(thing), err
}

// Deny records that a picture does not show a thing. If no name is given, or the picture was given just one, it is that one.
func (t Teacher) Deny(ctx context.Context, subject *Subject, name string, onlyNamed bool) (said string, err error) {
	err = things.Change(t.Folders, func(book *things.Book) error {
		if onlyNamed {
			seen, err := book.Look(ctx, subject.scene(t.Model))
			switch {
			case err != nil:
				return err
			case len(seen) == 0:
				return &mishap{Sentence: nothingNamed}
			case len(seen) == 1:
				name = seen[0].Name
			case !slices.ContainsFunc(seen, func(one things.Sighting) bool { return one.Name == name }):
				return &mishap{Sentence: selectAThing}
			}
		}
		thing, err := book.Deny(ctx, subject.scene(t.Model), name)
		if err == nil {
			said = denied(*thing)
		}
		return err
	})
	return said, err
}

// amend carries out an order that changes what has been learned. s is nil if the order has paths.
func (t Teacher) amend(ctx context.Context, s *Subject, job order) (said string, err error) {
	all, open := sources.Expand(ctx, job.Paths), func(source sources.Source) (*Subject, error) {
		photo, err := source.Open(strings.NewReader(""))
		return &Subject{Path: source.Path, Picture: photo}, err
	}
	if s != nil {
		if s, err = s.focus(ctx, t.Model, job.Spot); err != nil {
			return "", err
		}
		all, open = []sources.Source{{Path: thisPicture}}, func(sources.Source) (*Subject, error) { return s, nil }
	}
	switch job.Verb {
	case correct:
		_, err = corrections.In(t.Folders).Add(s.Scene.Image(), job.Origin, job.Words)
		return Corrected, err
	case deny:
		return t.Deny(ctx, s, job.Words, true)
	default:
		lesson := things.Lesson{Name: job.Words}
		book, err := things.Load(t.Folders)
		if err := errors.Join(err, lesson.Check(book, len(all))); err != nil {
			return "", err
		}
		remarks, outcome, err := t.Teach(ctx, lesson, all, open)
		if errors.Is(err, things.ErrTooFew) {
			outcome = noPhotoUsed
		} else if err != nil {
			outcome = Trouble(err)
		}
		return strings.Join(append(remarks, outcome), " "), nil
	}
}

// focus returns the one picture that a result was about: the one stepped to, the only one in a page, or else the whole.
func (s *Subject) focus(ctx context.Context, model *captioner.Captioner, number int) (*Subject, error) {
	kind, err := s.scene(model).Kind(ctx)
	if err == nil && number == 0 && (s.Shot != nil || kind == captioner.KindMixed) {
		err = s.search(ctx)
		for at, one := range s.spots {
			if one.visible() && number > 0 {
				return nil, &mishap{Sentence: stepToOne}
			} else if one.visible() {
				number = at + 1
			}
		}
	}
	if err != nil || number == 0 {
		return &Subject{Path: s.Path, Picture: s.Picture, Scene: s.page()}, err
	}
	return s.part(ctx, model, number)
}
