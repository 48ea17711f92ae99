package captioner

import (
	"context"
	"image"

	"descry/captioner/internal/sorter"
)

// stretches cuts a long picture, such as a panorama, into parts of a shape that a model knows. Any other has none.
func (s *Scene) stretches() (boxes []image.Rectangle) {
	const longest, shortestSide, mostStretches = 2.6, 200, 6
	size := s.picture.Rect.Size()
	ratio := float64(max(size.X, size.Y)) / float64(max(1, min(size.X, size.Y)))
	if ratio < longest || min(size.X, size.Y) < shortestSide {
		return nil
	}
	count := min(mostStretches, int(ratio/1.5+0.5))
	for i := range count {
		box := image.Rect(i*size.X/count, 0, (i+1)*size.X/count, size.Y)
		if size.Y > size.X {
			box = image.Rect(0, i*size.Y/count, size.X, (i+1)*size.Y/count)
		}
		boxes = append(boxes, box)
	}
	return boxes
}

// likenInParts is liken, but gives a long picture the mean of its parts.
func (s *Scene) likenInParts(ctx context.Context) (sorter.Likeness, error) {
	boxes, mean := s.stretches(), sorter.Likeness{}
	if boxes == nil {
		return s.liken(ctx)
	}
	for _, box := range boxes {
		likeness, err := s.Within(box).liken(ctx)
		if err != nil || likeness == nil {
			return nil, err
		}
		for genre, cosine := range likeness {
			mean[genre] += cosine / float64(len(boxes))
		}
	}
	return mean, nil
}

// giveStretches passes over those that are blank, and reports whether more is wanted.
func (s *Scene) giveStretches(ctx context.Context, request Request, give func(Part) bool) (bool, error) {
	boxes := s.stretches()
	for i, box := range boxes {
		if _, isBlank := s.Within(box).blank(); isBlank {
			continue
		}
		caption, err := s.Within(box).Caption(ctx, request)
		if caption.Unsorted = s.sorted.likeness == nil; err != nil || !give(Stretch{Figure{box, caption}, i + 1, len(boxes)}) {
			return false, err
		}
	}
	return true, nil
}
