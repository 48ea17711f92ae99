package captioner

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/disintegration/imaging"

	"descry/captioner/internal/sorter"
)

func (s *Scene) describeText(ctx context.Context, request Request, give func(Part) bool) error {
	gaps := s.gaps()
	genre, _ := s.sorted.likeness.Text()
	gaps.Err, gaps.Handwritten = s.sorted.unreadable, s.sorted.likeness != nil && genre == sorter.Handwriting
	if !s.giveFlaw(give, !s.drawn()) || !give(s.document(request.Full)) || !give(gaps) || s.sorted.kind != KindMixed {
		return nil
	}
	boxes := slices.Clone(s.sorted.figures[:min(len(s.sorted.figures), MaxFigures)])
	slices.SortFunc(boxes, func(a, b image.Rectangle) int {
		if a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y {
			return cmp.Compare(a.Min.X, b.Min.X)
		}
		return cmp.Compare(a.Min.Y, b.Min.Y)
	})
	for _, box := range boxes {
		caption, err := s.figure(box).Caption(ctx, request)
		if err != nil || !give(Figure{box, caption}) {
			return err
		}
	}
	return nil
}

func (s *Scene) figure(box image.Rectangle) *Scene {
	if s.figures[box] == nil {
		s.figures[box] = s.captioner.Look(imaging.Crop(s.picture, box))
	}
	return s.figures[box]
}

// genreLead is how far one kind of text must lead the next to be named.
const genreLead = 0.006

func (s *Scene) document(full bool) Document {
	words, rows := 25, s.wordsAround(nil)
	genre, lead := s.sorted.likeness.Text()
	if s.sorted.likeness == nil {
		genre = ""
	}
	if genre == sorter.Dialog { // it is short, and its buttons are at the end
		words = 50
	}
	if full {
		words = 100
	}
	title, opening := rows.Gist(words)
	document := Document{Title: linesOf(title), Opening: linesOf(opening), Lines: len(rows), Whole: title == nil && opening.Words() == rows.Words()}
	if lead >= genreLead && genre != sorter.Words {
		document.Genre = Genre(genre)
	}
	if isChart(genre) && s.sorted.kind == KindText {
		chart := rows.Chart(s.picture)
		document.Chart = &chart
	}
	if genre == sorter.Receipt && !document.Whole {
		document.Total = linesOf(rows.Total())
	}
	return document
}
