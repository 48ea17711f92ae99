package captioner

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/disintegration/imaging"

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
	var isBlank bool
	if found.blank, isBlank = s.blank(); isBlank {
		found.kind = KindBlank
		return found, nil
	}
	lead, evenness := 0.0, appearance.Evenness(s.picture)
	if judge := s.captioner.sorter(ctx); judge != nil {
		if found.likeness, err = judge.Sort(ctx, s.picture); err != nil {
			return found, err
		}
		if lead = found.likeness.TextLead(); evenness > pagedEvenness {
			if found.figures, err = s.findFigures(ctx, judge); err != nil {
				return found, err
			}
		}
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

// findFigures returns the photos within a page, largest first.
func (s *Scene) findFigures(ctx context.Context, judge *sorter.Sorter) (figures []image.Rectangle, err error) {
	insets, whole := appearance.Insets(s.picture), s.picture.Rect.Size()
	for _, box := range insets[:min(len(insets), 3*MaxFigures)] {
		inset := imaging.Crop(s.picture, box)
		if surface, _ := appearance.SurfaceOf(inset); surface != appearance.Varied || 10*box.Dx()*box.Dy() > 9*whole.X*whole.Y {
			continue
		}
		likeness, err := judge.Sort(ctx, inset)
		if err != nil {
			return nil, err
		}
		if genre, _ := likeness.Picture(); likeness.TextLead() < 0 && genre != sorter.Noise {
			figures = append(figures, box)
		}
	}
	return figures, nil
}
