package narrator

import (
	"context"
	"image"
	"slices"

	"descry/app/internal/screen"
	"descry/app/internal/screenreader"
	"descry/captioner"
)

// spot is a picture within a window or a page.
type spot screenreader.Picture

const (
	// smallestSpot, in pixels a side, leaves out icons. A picture that is pointed at may be smaller.
	smallestSpot, smallestAimedAt = 64, 16
	// slack is how many pixels may be missing from a picture that counts as whole.
	slack = 4
)

func (p spot) visible() bool {
	return min(p.Shown.Dx(), p.Shown.Dy()) >= smallestAimedAt && 3*p.Shown.Dx()*p.Shown.Dy() >= p.Box.Dx()*p.Box.Dy() || min(p.Shown.Dx(), p.Shown.Dy()) >= 3*smallestSpot
}

func (p spot) offScreen() string {
	switch {
	case p.Shown.Empty():
		return "wholly"
	case !p.Box.In(p.Shown.Inset(-slack)):
		return "partly"
	}
	return ""
}

func (p spot) isAimOf(shot *screen.Shot) bool {
	return shot.Kind == screen.Pointer && shot.Aim.In(p.Shown) || p.Focused
}

// search finds the pictures within the subject, once: those that its program named, and any others in its pixels.
func (s *Subject) search(ctx context.Context) error {
	if s.searched {
		return nil
	}
	spots, err := s.named(ctx)
	if err != nil {
		return err
	}
	var known []image.Rectangle
	for _, one := range spots {
		known = append(known, one.Shown)
	}
	others, err := s.Scene.Pictures(ctx, known...)
	if err != nil {
		return err
	}
	for _, box := range others {
		at := slices.IndexFunc(spots, func(one spot) bool { return captioner.ReadingOrder(box, one.Box) < 0 })
		spots = slices.Insert(spots, (at+len(spots)+1)%(len(spots)+1), spot{Box: box, Shown: box})
	}
	s.spots, s.searched = spots, true
	return nil
}

func (s *Subject) named(ctx context.Context) (spots []spot, _ error) {
	if s.Shot == nil {
		return nil, nil
	}
	for _, picture := range s.Shot.Pictures {
		one, side := spot(picture), min(picture.Box.Dx(), picture.Box.Dy())
		if side < smallestAimedAt || side < smallestSpot && !one.isAimOf(s.Shot) {
			continue
		}
		// A large one may be a screenshot in a viewer, and then it is the pictures within it that count.
		if whole := s.Picture.Image.Rect; 4*one.Shown.Dx()*one.Shown.Dy() > whole.Dx()*whole.Dy() && !one.Focused {
			kind, err := s.within(one).Kind(ctx)
			if err != nil {
				return nil, err
			}
			if kind == captioner.KindMixed {
				continue
			}
		}
		spots = append(spots, one)
	}
	return spots, nil
}

func (s *Subject) within(one spot) *captioner.Scene {
	scene := s.Scene.Within(one.Shown)
	if part, isPlain := s.Picture.Image.SubImage(one.Shown).(*image.NRGBA); isPlain && s.recall != nil {
		return s.recall(part, scene)
	}
	return scene
}

// page leaves out a browser's tabs and toolbars.
func (s *Subject) page() *captioner.Scene {
	if s.Shot == nil || s.Shot.Page.Empty() {
		return s.Scene
	}
	return s.within(spot{Shown: s.Shot.Page})
}

// shot says what was looked at, then its pictures, and then the gist of its text.
func (t *telling) shot(ctx context.Context, request captioner.Request) error {
	s := t.subject
	if !request.Unchecked {
		if err := s.search(ctx); err != nil {
			return err
		}
	}
	if at := slices.IndexFunc(s.spots, func(one spot) bool { return one.isAimOf(s.Shot) }); at >= 0 {
		s.at = at + 1
		t.add(lookedAt(s.Shot, nil))
		return t.spot(ctx, request, at, "")
	}
	t.add(missedAim[s.Shot.Kind] + lookedAt(s.Shot, s.spots))
	visible := slices.DeleteFunc(slices.Clone(s.spots), func(one spot) bool { return !one.visible() })
	told := 0
	for at, one := range s.spots {
		if !one.visible() || told == captioner.MaxFigures {
			t.Pictures = append(t.Pictures, Figure{Box: boxOf(one.Box), Alt: one.Alt, OffScreen: one.offScreen()})
			continue
		}
		told++
		if err := t.spot(ctx, request, at, numbered(at, len(s.spots), false)); err != nil {
			return err
		}
	}
	if s.at = 0; told == 0 {
		return t.parts(ctx, s.page(), s.page().Describe(ctx, request))
	}
	t.add(morePictures(len(visible) - told))
	return t.surroundings(ctx, request)
}

// surroundings gives the gist of any text around the pictures.
func (t *telling) surroundings(ctx context.Context, request captioner.Request) error {
	scene := t.subject.page()
	kind, err := scene.Kind(ctx)
	if err != nil || kind != captioner.KindMixed && kind != captioner.KindText {
		return err
	}
	err = t.parts(ctx, scene, func(yield func(captioner.Part, error) bool) {
		for part, err := range scene.Describe(ctx, request) {
			if _, last := part.(captioner.Gaps); !yield(part, err) || last {
				return
			}
		}
	})
	t.Kind = captioner.KindMixed
	return err
}

// spot describes one picture as it would be as a file, and then says where it is and what its author wrote.
func (t *telling) spot(ctx context.Context, request captioner.Request, at int, lead string) error {
	s := t.subject
	one, own := s.spots[at], &telling{subject: s, say: t.add, lead: lead, Result: Result{Kind: captioner.KindPicture, Things: t.Things}}
	if s.at = at + 1; one.visible() {
		scene := s.within(one)
		if err := own.parts(ctx, scene, scene.Describe(ctx, request)); err != nil {
			return err
		}
		if t.Unsure, t.Things, t.Corrected = t.Unsure || own.Unsure, own.Things, t.Corrected || own.Corrected; t.Caption == "" {
			t.Kind, t.Caption, t.Confidence, t.Text = own.Kind, own.Caption, own.Confidence, scene.Text()
		}
	}
	own.add(aboutSpot(one, s.Picture.Image.Rect))
	t.Pictures = append(t.Pictures, Figure{boxOf(one.Box), own.Caption, one.Alt, one.offScreen()})
	return nil
}

// step describes one of the pictures within the subject, counted from 1.
func (s *Subject) step(ctx context.Context, model *captioner.Captioner, request captioner.Request, number int, say func(string)) error {
	t := s.begin(model, say)
	if s.scene(model); s.Shot == nil {
		if kind, err := s.Scene.Kind(ctx); err != nil || kind != captioner.KindMixed {
			t.add(noOtherPicture)
			return err
		}
	}
	if err := s.search(ctx); err != nil {
		return err
	}
	if len(s.spots) == 0 {
		t.add(noOtherPicture)
		return nil
	}
	at := min(number, len(s.spots)) - 1
	return t.spot(ctx, request, at, numbered(at, len(s.spots), true))
}

// part returns one of the pictures within the subject, or for 0 the whole, as a subject of its own.
func (s *Subject) part(ctx context.Context, model *captioner.Captioner, number int) (*Subject, error) {
	whole := &Subject{Path: s.Path, Picture: s.Picture, Scene: s.scene(model), Learned: s.Learned}
	if number == 0 {
		return whole, nil
	}
	err := s.search(ctx)
	if err == nil && number <= len(s.spots) && s.spots[number-1].visible() {
		whole.Scene = s.within(s.spots[number-1])
	} else if err == nil {
		err = &mishap{Sentence: offScreenPicture}
	}
	return whole, err
}
