package captioner

import (
	"context"

	"descry/captioner/internal/sorter"
)

func (s *Scene) describeText(ctx context.Context, request Request, give func(Part) bool) error {
	gaps := s.gaps()
	genre, _ := s.sorted.likeness.Text()
	gaps.Err, gaps.Handwritten = s.sorted.unreadable, genre == sorter.Handwriting
	if !s.giveFlaw(give, !s.drawn()) || !give(s.document(request.Full)) || !give(gaps) || s.sorted.kind != KindMixed {
		return nil
	}
	for _, box := range inReadingOrder(s.sorted.figures[:min(len(s.sorted.figures), MaxFigures)]) {
		caption, err := s.Within(box).Caption(ctx, request)
		if err != nil || !give(Figure{box, caption}) {
			return err
		}
	}
	return nil
}

const (
	// genreLead is how far one kind of text must lead the next to be named.
	genreLead = 0.012
	// About how many words a gist has. A dialog box has more, since its buttons are at the end.
	briefWords, dialogWords, fullWords = 25, 50, 100
)

func (s *Scene) document(full bool) (document Document) {
	rows, words := s.page.Around(s.sorted.figures...), briefWords
	genre, lead := s.sorted.likeness.Text()
	if full {
		words = fullWords
	} else if genre == sorter.Dialog {
		words = dialogWords
	}
	title, opening := rows.Gist(words, genre.OnScreen())
	document.Lines, document.Whole = len(rows), title == nil && opening.Words() == rows.Words()
	if bar := rows.TitleBar(); genre.OnScreen() && !document.Whole && bar != nil {
		document.TopLine = linesOf(bar)
	}
	document.Title, document.Opening = linesOf(title), linesOf(opening)
	for i := 1; i < len(title); i++ {
		document.Title[i-1].Wraps = true
	}

	switch {
	case lead >= genreLead && genre != sorter.Words && (genre != sorter.Code || rows.LooksLikeCode()):
		document.Genre = Genre(genre)
	case genre.OnScreen() && len(rows) > 1:
		document.Genre = "screenshot"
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
