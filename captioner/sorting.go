package captioner

import (
	"cmp"
	"context"
	"image"
	"slices"

	"descry/captioner/internal/appearance"
	"descry/captioner/internal/sorter"
)

// sorting is what a picture is.
type sorting struct {
	kind Kind
	// likeness is nil if there is no sorter.
	likeness sorter.Likeness
	figures  []image.Rectangle
	blank    Blank
	// unreadable is why the text could not be read.
	unreadable error
}

const (
	// textLead is how much likelier SigLIP must find text than a picture.
	textLead = 0.01
	// The evenness of a picture that a program drew, and of one that has some plain page in it.
	drawnEvenness = 0.6
	pagedEvenness = 0.2
	// MaxFigures is the most pictures that are described in one page.
	MaxFigures = 6
)

// Kind sorts the picture. It may read it, and never captions it.
func (s *Scene) Kind(ctx context.Context) (Kind, error) {
	if s.picture.Rect.Empty() {
		return "", errNoPixels
	}
	if s.sorted.kind == "" {
		sorted, err := s.sort(ctx)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return "", err
		}
		s.sorted = sorted
	}
	return s.sorted.kind, nil
}

func (s *Scene) blank() (Blank, bool) {
	surface, colour := appearance.SurfaceOf(s.picture)
	return Blank{Colour: colour, Uneven: surface == appearance.Smooth, Noisy: surface == appearance.Noisy}, surface != appearance.Varied
}

func (s *Scene) drawn() bool { return appearance.Evenness(s.picture) > pagedEvenness }

func (s *Scene) sort(ctx context.Context) (found sorting, err error) {
	var empty bool
	if found.blank, empty = s.blank(); empty {
		found.kind = KindBlank
		return found, nil
	}
	lead, evenness := 0.0, appearance.Evenness(s.picture)
	if found.likeness, err = s.likenInParts(ctx); err != nil {
		return found, err
	}
	if found.likeness != nil {
		lead = found.likeness.TextLead()
	}
	if found.figures, err = s.findFigures(ctx, nil); err != nil {
		return found, err
	}
	if found.kind = KindPicture; lead > textLead || evenness > drawnEvenness || found.figures != nil {
		found.unreadable = s.study(ctx, always)
		found.kind = s.weighText(found, lead, evenness)
	}
	if genre, margin := found.likeness.Picture(); found.kind == KindPicture && genre == sorter.Noise && margin > textLead {
		found.kind = KindBlank
	}
	found.blank.Uneven = true
	return found, nil
}

// weighText decides a picture that has been read. Neither SigLIP nor the reader is trusted alone.
func (s *Scene) weighText(found sorting, lead, evenness float64) Kind {
	var places []image.Rectangle
	around := s.page.Outside(found.figures...)
	for _, cell := range slices.Concat(s.page...) {
		places = append(places, cell.Place)
	}
	const caption, passage = 3, 12 // words
	switch words := s.page.Words(); {
	case found.figures != nil && around.Words() >= caption:
		return KindMixed
	case lead > textLead && (words >= passage || found.unreadable != nil || evenness > pagedEvenness && found.figures == nil && words > 0):
		return KindText
	case evenness <= drawnEvenness || found.figures != nil:
		return KindPicture
	}
	const mostly, specks = 0.35, 0.0005
	switch lettering, edginess := appearance.EdgesWithin(s.picture, places); {
	case lettering > mostly && s.page.Words() > 0 || lead > 2*textLead:
		return KindText
	case edginess < specks && appearance.Plainness(s.picture) > 1-4*specks:
		return KindBlank
	}
	return KindPicture
}

// liken returns nil if there is no sorter.
func (s *Scene) liken(ctx context.Context) (_ sorter.Likeness, err error) {
	err = s.onDevice(ctx, func() (err error) {
		if judge := s.captioner.sorter(ctx); judge != nil && s.likeness == nil {
			s.likeness, s.vectors, err = judge.Sort(ctx, s.picture)
		}
		return err
	})
	return s.likeness, err
}
