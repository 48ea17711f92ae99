package captioner

import (
	"context"
	"image"
	"iter"
	"slices"
	"strings"

	"descry/captioner/internal/appearance"
	"descry/captioner/internal/ocr"
	"descry/captioner/internal/page"
	"descry/captioner/internal/phrase"
	"descry/captioner/picture"
)

// Read is as Reader.Read, and reads nothing twice.
func (s *Scene) Read(ctx context.Context) iter.Seq2[Part, error] {
	return s.parts(func(give func(Part) bool) error {
		if blank, is := s.blank(); is {
			give(blank)
			return nil
		}
		// A line waits for the next, which shows whether it wraps.
		var waiting ocr.Row
		heard := true
		pass := func(next ocr.Row) bool {
			if next == nil || next.Text() != "" {
				heard, waiting = waiting == nil || give(lineOf(waiting, next)), next
			}
			return heard
		}
		err := s.study(ctx, pass)
		if err == nil && heard && pass(nil) && s.giveFlaw(give, !s.drawn()) {
			give(s.gaps())
		}
		return err
	})
}

// study reads the whole picture, once, and passes each row to found.
func (s *Scene) study(ctx context.Context, found func(ocr.Row) bool) error {
	if s.studied {
		_ = slices.ContainsFunc(s.page, func(row ocr.Row) bool { return !found(row) })
		return nil
	}
	var err error
	s.page, s.studied, err = s.readWith(ctx, ocr.Study, found)
	return err
}

func (s *Scene) readWith(ctx context.Context, effort ocr.Effort, found func(ocr.Row) bool) (rows page.Page, whole bool, err error) {
	reader, err := s.reader(ctx)
	if err != nil {
		return nil, false, err
	}
	engine := ocr.Reader(readerRows{reader})
	if whole = true; s.given != nil {
		engine = ocr.Given{Cells: s.given, Other: engine, IsBlank: isBlank}
	}
	err = engine.Read(ctx, s.picture, effort, func(row ocr.Row) bool {
		rows, whole = append(rows, row), found(row)
		return whole
	})
	return rows, whole && err == nil, err
}

func givenText(photo image.Image) (cells []ocr.Cell) {
	lettered, _ := photo.(picture.Lettered)
	for _, line := range lettered.Lines {
		cells = append(cells, ocr.Cell{Text: line.Text, Box: line.Box, Place: line.Box, Confidence: 1, Weakest: 1})
	}
	return cells
}

func isBlank(pixels *image.NRGBA) bool {
	surface, _ := appearance.SurfaceOf(pixels)
	return surface != appearance.Varied
}

func always(ocr.Row) bool { return true }

// Text returns all that has been read so far, a line for each row.
func (s *Scene) Text() string {
	var lines []string
	for _, line := range linesOf(s.page) {
		lines = append(lines, strings.ReplaceAll(line.Text, "\t", " "))
	}
	return strings.Join(lines, "\n")
}

func lineOf(row, next ocr.Row) Line {
	line, cells := Line{Wraps: page.Wraps(row, next)}, []string{}
	for _, cell := range row {
		if text := phrase.Plain(cell.Text); text != "" {
			cells, line.Doubts = append(cells, text), append(line.Doubts, cell.Doubts...)
		}
	}
	line.Text = strings.Join(cells, "\t")
	return line
}

func linesOf(rows page.Page) (lines []Line) {
	for i, row := range rows {
		if row.Text() != "" {
			lines = append(lines, lineOf(row, slices.Concat(rows[i+1:min(i+2, len(rows))]...)))
		}
	}
	return lines
}

func (s *Scene) gaps() (gaps Gaps) {
	var places []image.Rectangle
	for _, cell := range slices.Concat(s.page...) {
		// A piece that is no wider than it is tall is more often an icon than a word.
		if cell.Text == "" && cell.Box.Dx() > 3*cell.Box.Dy()/2 {
			gaps.Unread++
		} else if len(cell.Text) > 3 {
			places = append(places, cell.Place)
		}
	}
	gaps.CutOff = appearance.CutOff(s.picture, places)
	return gaps
}
