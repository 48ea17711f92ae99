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

// Pictures finds the photos within a page, in reading order, with no need to read it. It passes
// over any that lie within the boxes that are already known, and finds none without the sorter.
func (s *Scene) Pictures(ctx context.Context, known ...image.Rectangle) ([]image.Rectangle, error) {
	found, err := s.findFigures(ctx, known)
	return inReadingOrder(found), err
}

// Within returns the scene of one part of the picture. The same box gives the same scene.
func (s *Scene) Within(box image.Rectangle) *Scene {
	if s.figures[box] == nil {
		s.figures[box] = s.captioner.Look(imaging.Crop(s.picture, box))
	}
	return s.figures[box]
}

// findFigures returns the photos within a page, largest first.
func (s *Scene) findFigures(ctx context.Context, known []image.Rectangle) (figures []image.Rectangle, _ error) {
	if s.picture.Rect.Empty() || !s.drawn() {
		return nil, nil
	}
	area := func(box image.Rectangle) int { return box.Dx() * box.Dy() }
	insets := appearance.Insets(s.picture)
	for _, box := range insets[:min(len(insets), 3*MaxFigures)] {
		if 10*area(box) > 9*area(s.picture.Rect) || slices.ContainsFunc(known, func(other image.Rectangle) bool { return 2*area(other.Intersect(box)) > min(area(box), area(other)) }) {
			continue
		}
		inset := s.Within(box)
		if _, isBlank := inset.blank(); isBlank {
			continue
		}
		likeness, err := inset.liken(ctx)
		if err != nil || likeness == nil {
			return nil, err
		}
		if genre, _ := likeness.Picture(); likeness.TextLead() < 0 && genre != sorter.Noise {
			figures = append(figures, box)
		}
	}
	return figures, nil
}

func inReadingOrder(boxes []image.Rectangle) []image.Rectangle {
	return slices.SortedFunc(slices.Values(boxes), ReadingOrder)
}

// ReadingOrder compares boxes: from left to right if they are level, and otherwise from the top down.
func ReadingOrder(a, b image.Rectangle) int {
	if a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y {
		return cmp.Compare(a.Min.X, b.Min.X)
	}
	return cmp.Compare(a.Min.Y, b.Min.Y)
}
