package narrator

import (
	"context"
	"image"
	"iter"
	"slices"
	"strings"
	"time"

	"descry/captioner"
	"descry/captioner/picture"
)

// engine is a captioner or a reader.
type engine interface {
	Model() string
	Device() string
	Retreated() bool
}

// telling builds a result, and passes on each passage of its speech as soon as that is known.
type telling struct {
	Result
	subject  *Subject
	used     engine
	say      func(passage string)
	passages []string
	// lead goes before the next passage.
	lead    string
	started time.Time
}

func (s *Subject) begin(used engine, say func(string)) *telling {
	t := &telling{subject: s, used: used, say: say, started: time.Now(), Result: Result{
		Source: s.Path, Kind: captioner.KindPicture, Width: s.Picture.Width, Height: s.Picture.Height,
		Model: used.Model(), Pictures: []Figure{}, Things: []string{},
	}}
	if s.at = 0; s.OneOfMany {
		t.lead = Name(s.Path) + ": "
	}
	file, named := picture.SplitPage(s.Path)
	if t.Source = file; s.Picture.Pages > 1 {
		t.Page, t.Pages = s.Picture.Page, s.Picture.Pages
	}
	t.lead += aboutFile(s.Picture, named > 0 && s.OneOfMany)
	if s.Shot != nil && !s.Shot.Area.Empty() {
		t.Area = new(boxOf(s.Shot.Area))
	}
	return t
}

func (t *telling) add(passage string) {
	if passage == "" {
		return
	}
	passage, t.lead = t.lead+passage, ""
	t.passages = append(t.passages, passage)
	t.say(passage)
}

func (t *telling) end(between string) Result {
	if t.Device = t.used.Device(); t.used.Retreated() {
		t.add(retreated)
	}
	t.Speech = strings.Join(t.passages, between)
	t.Milliseconds = (t.subject.Decoding + time.Since(t.started)).Milliseconds()
	return t.Result
}

func (t *telling) whole(ctx context.Context, request captioner.Request) error {
	return t.parts(ctx, t.subject.Scene, t.subject.Scene.Describe(ctx, request))
}

// parts words a description of the subject, or of a picture within it.
func (t *telling) parts(ctx context.Context, of *captioner.Scene, parts iter.Seq2[captioner.Part, error]) error {
	fixed := t.subject.Learned.Corrections.For(of.Image())
	if fixed != nil { // It needs no model, so it is said at once.
		t.Caption, t.Confidence, t.Corrected = fixed.Text, 1, true
		t.add(corrected(fixed))
	}
	for part, err := range parts {
		if err != nil {
			return err
		}
		switch part := part.(type) {
		case captioner.Blank:
			t.Kind = captioner.KindBlank
			t.add(blank(part, t.subject.Shot))
		case captioner.Flaw:
			t.add(flaws[part])
		case captioner.Caption:
			err = t.caption(ctx, of, part, fixed == nil)
		case captioner.Detail:
			t.add(part.Text)
		case captioner.Writing:
			t.add(writing(part))
		case captioner.Document:
			t.Kind = captioner.KindText
			passages := document(part)
			// The window has just been named.
			if shot := t.subject.Shot; shot != nil && shot.Program != "" && t.subject.at == 0 && (part.Genre == "screenshot" || part.Genre == "program") {
				passages = passages[1:]
			}
			for _, passage := range passages {
				t.add(passage)
			}
		case captioner.Gaps:
			t.add(gaps(part))
		case captioner.Stretch:
			err = t.stretch(ctx, of, part)
		case captioner.Figure:
			err = t.figure(ctx, of, part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *telling) caption(ctx context.Context, of *captioner.Scene, found captioner.Caption, unsaid bool) error {
	worded, said, err := t.word(ctx, of, found)
	t.Caption, t.Alternatives, t.Confidence, t.Unsure, t.Found = worded.Text, worded.Alternatives, worded.Confidence, worded.Unsure || worded.Unsorted, found
	if unsaid && err == nil {
		t.add(said)
	}
	return err
}

func (t *telling) stretch(ctx context.Context, of *captioner.Scene, found captioner.Stretch) error {
	worded, said, err := t.word(ctx, of.Within(found.Box), found.Caption)
	if t.Unsure = t.Unsure || worded.Unsure || worded.Unsorted; t.Caption == "" {
		t.Caption, t.Confidence = worded.Text, worded.Confidence
	}
	if err == nil {
		t.add(stretched(found, of.Image().Rect, said))
	}
	return err
}

func (t *telling) figure(ctx context.Context, of *captioner.Scene, found captioner.Figure) (err error) {
	var said string
	if found.Caption, said, err = t.word(ctx, of.Within(found.Box), found.Caption); err != nil {
		return err
	}
	if of != t.subject.Scene {
		t.add(innerPicture(said))
		return nil
	}
	if t.Kind, t.Unsure = captioner.KindMixed, t.Unsure || found.Caption.Unsure; len(t.Pictures) == 0 {
		t.Caption, t.Confidence = found.Caption.Text, found.Caption.Confidence
	}
	s, page := t.subject, t.subject.Picture.Image.Rect
	box := image.Rectangle{found.Box.Min.Mul(t.Width).Div(page.Dx()), found.Box.Max.Mul(t.Width).Div(page.Dx())} // a very large picture was shrunk
	t.Pictures = append(t.Pictures, Figure{Box: boxOf(box), Caption: found.Caption.Text})
	err = s.search(ctx)
	s.at = 1 + slices.IndexFunc(s.spots, func(one spot) bool { return one.Box == found.Box })
	t.add(placedPicture(found.Box, page, said))
	return err
}
