package narrator

import (
	"cmp"
	"context"
	"image"
	"iter"
	"strings"
	"time"

	"descry/app/internal/screen"
	"descry/captioner"
	"descry/captioner/picture"
)

// Subject is a picture to speak of.
type Subject struct {
	Path    string
	Picture *picture.Picture
	// Scene keeps what has been computed from the picture. Describe and Ask make it if it is nil.
	Scene *captioner.Scene
	// OneOfMany makes the speech start with the file's name.
	OneOfMany bool
	// Decoding is how long the picture took to open.
	Decoding time.Duration
	// Shot is nil unless the picture was captured.
	Shot *screen.Shot
	// Learned gives its descriptions the user's own names and captions.
	Learned Learned

	// spots are the pictures within it, once searched is true. at counts from 1 to the one being spoken of, and is 0 for the whole.
	spots    []spot
	searched bool
	at       int
	// recall, if set, swaps a scene for an earlier one of the same pixels.
	recall func(pixels *image.NRGBA, fresh *captioner.Scene) *captioner.Scene
}

func (s *Subject) scene(model *captioner.Captioner) *captioner.Scene {
	if s.Scene == nil {
		s.Scene = model.Look(s.Picture.Content())
	}
	return s.Scene
}

// Describe says what the picture is.
func (s *Subject) Describe(ctx context.Context, model *captioner.Captioner, request captioner.Request, say func(passage string)) (Result, error) {
	t, describe := s.begin(model, say), (*telling).whole
	if s.scene(model); s.Shot != nil {
		describe = (*telling).shot
	}
	if err := describe(t, ctx, request); err != nil {
		return Result{}, err
	}
	t.Text = cmp.Or(s.page().Text(), t.Text)
	return t.end(" "), nil
}

// Ask answers a question about the picture.
func (s *Subject) Ask(ctx context.Context, model *captioner.Captioner, question string, say func(passage string)) (Result, error) {
	t := s.begin(model, say)
	found, err := s.scene(model).Ask(ctx, question)
	if err == nil {
		t.Kind, err = s.Scene.Kind(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	t.Confidence, t.Unsure, t.Text = found.Confidence, found.Unsure, s.Scene.Text()
	t.add(answer(found))
	return t.end(" "), nil
}

// Read says all the text in parts, which come from reading the picture.
func (s *Subject) Read(used engine, parts iter.Seq2[captioner.Part, error], say func(passage string)) (Result, error) {
	t := s.begin(used, say)
	if s.Shot != nil {
		t.add(lookedAt(s.Shot, nil))
	}
	var rows []string
	var pending []captioner.Line
	flush := func() {
		t.add(passage(pending))
		pending = nil
	}
	for part, err := range parts {
		if err != nil {
			return Result{}, err
		}
		switch part := part.(type) {
		case captioner.Blank:
			t.Kind = captioner.KindBlank
			t.add(blank(part, s.Shot))
		case captioner.Line:
			t.Kind, rows, pending = captioner.KindText, append(rows, strings.ReplaceAll(part.Text, "\t", " ")), append(pending, part)
			const mostLines = 4 // so that speech starts soon, and a skip is not far
			if !part.Wraps || len(pending) == mostLines {
				flush()
			}
		case captioner.Flaw:
			flush()
			t.add(flaws[part])
		case captioner.Gaps:
			if flush(); rows == nil {
				t.add(noText)
			}
			t.add(gaps(part))
		}
	}
	t.Text = strings.Join(rows, "\n")
	return t.end("\n"), nil
}
