package narrator

import (
	"context"
	"iter"
	"strings"
	"time"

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
}

// engine is a captioner or a reader.
type engine interface {
	Model() string
	Device() string
}

// telling builds a result, and passes on each passage of its speech as soon as that is known.
type telling struct {
	Result
	subject  *Subject
	say      func(passage string)
	passages []string
	started  time.Time
}

func (s *Subject) begin(used engine, say func(string)) *telling {
	return &telling{subject: s, say: say, started: time.Now(), Result: Result{
		Source: s.Path, Kind: captioner.KindPicture, Width: s.Picture.Width, Height: s.Picture.Height,
		Model: used.Model(), Device: used.Device(), Pictures: []Figure{}, Things: []string{},
	}}
}

func (t *telling) add(passage string) {
	if passage == "" {
		return
	}
	if t.passages == nil && t.subject.OneOfMany {
		passage = Name(t.subject.Path) + ": " + passage
	}
	t.passages = append(t.passages, passage)
	t.say(passage)
}

func (t *telling) end(between string) Result {
	t.Speech = strings.Join(t.passages, between)
	t.Milliseconds = (t.subject.Decoding + time.Since(t.started)).Milliseconds()
	return t.Result
}

func (s *Subject) scene(model *captioner.Captioner) *captioner.Scene {
	if s.Scene == nil {
		s.Scene = model.Look(s.Picture.Image)
	}
	return s.Scene
}

// Describe says what the picture is.
func (s *Subject) Describe(ctx context.Context, model *captioner.Captioner, request captioner.Request, say func(passage string)) (Result, error) {
	t, bounds := s.begin(model, say), s.Picture.Image.Bounds()
	for part, err := range s.scene(model).Describe(ctx, request) {
		if err != nil {
			return Result{}, err
		}
		switch part := part.(type) {
		case captioner.Blank:
			t.Kind = captioner.KindBlank
			t.add(blank(part))
		case captioner.Flaw:
			t.add(flaws[part])
		case captioner.Caption:
			t.Caption, t.Alternatives, t.Confidence, t.Unsure, t.Found = part.Text, part.Alternatives, part.Confidence, part.Unsure || part.Unsorted, part
			t.add(caption(part))
		case captioner.Detail:
			t.add(part.Text)
		case captioner.Writing:
			t.add(writing(part))
		case captioner.Document:
			t.Kind = captioner.KindText
			for _, passage := range document(part) {
				t.add(passage)
			}
		case captioner.Gaps:
			t.add(gaps(part))
		case captioner.Figure:
			if t.Kind, t.Unsure = captioner.KindMixed, t.Unsure || part.Caption.Unsure; len(t.Pictures) == 0 {
				t.Caption, t.Confidence = part.Caption.Text, part.Caption.Confidence
			}
			full := func(size int) int { return size * t.Width / bounds.Dx() } // a very large picture was shrunk
			t.Pictures = append(t.Pictures, Figure{[4]int{full(part.Box.Min.X), full(part.Box.Min.Y), full(part.Box.Dx()), full(part.Box.Dy())}, part.Caption.Text})
			t.add(figure(part, bounds))
		}
	}
	t.Text = s.Scene.Text()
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
			t.add(blank(part))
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
