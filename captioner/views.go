package captioner

import (
	"context"
	"image"

	"descry/captioner/internal/appearance"
	"descry/captioner/internal/sorter"
)

// ViewSize is the length of a view's vector.
const ViewSize = sorter.Width

// View is how one part of a picture looks to SigLIP, as a unit vector.
type View struct {
	Box    image.Rectangle
	Vector *[ViewSize]float32
}

// Views returns the whole picture's view, and then those of many windows within it. A window's
// is coloured by its surroundings: for a true one, look Within its box. Typical is the mean
// of the small windows of everyday pictures. It needs the sorter.
func (s *Scene) Views(ctx context.Context) (views []View, typical *[ViewSize]float32, _ error) {
	if err := s.needSorter(ctx); err != nil {
		return nil, nil, err
	}
	views = make([]View, len(s.vectors)/ViewSize)
	for i, box := range sorter.Windows(s.picture.Rect.Size()) {
		views[i] = View{box, (*[ViewSize]float32)(s.vectors[i*ViewSize:])}
	}
	return views, &s.captioner.sorter(ctx).Typical, nil
}

func (s *Scene) needSorter(ctx context.Context) error {
	if s.picture.Rect.Empty() {
		return errNoPixels
	}
	if err := s.captioner.Prepare(ctx); err != nil {
		return err
	}
	_, err := s.liken(ctx)
	return err
}

// Image returns the picture, with nothing transparent. It must not be changed.
func (s *Scene) Image() *image.NRGBA { return s.picture }

// Portrait is a photo, judged as one of a single thing.
type Portrait struct {
	// Flaw is zero if there is none.
	Flaw Flaw
	// Person means that it is more like a photo of someone than of any pet or belonging, and Pet more like one of a pet than of a belonging.
	Blank, Person, Pet bool
}

// Portrait needs the sorter.
func (s *Scene) Portrait(ctx context.Context) (Portrait, error) {
	if err := s.needSorter(ctx); err != nil {
		return Portrait{}, err
	}
	_, blank := s.blank()
	return Portrait{Flaw(appearance.FlawOf(s.picture)), blank, s.likeness.OfPerson(), s.likeness.OfPet()}, nil
}

// Gist returns the pretrained captioner's quickest sentence. It is unchecked, and so not for saying.
func (s *Scene) Gist(ctx context.Context) (string, error) {
	talker, err := s.talker(ctx)
	if err != nil {
		return "", err
	}
	drafts, err := talker.draft(ctx, Request{Beam: 1, Unadapted: true})
	if err != nil || len(drafts) == 0 {
		return "", err
	}
	return drafts[0].Text, nil
}
