package captioner

import (
	"context"
	"errors"
	"fmt"
	"image"
	"iter"

	"descry/captioner/internal/appearance"
	"descry/captioner/internal/check"
	"descry/captioner/internal/ocr"
	"descry/captioner/internal/page"
	"descry/captioner/internal/sorter"
	"descry/captioner/picture"
)

// The usual search, and the widest.
const (
	DefaultBeam = 3
	MaxBeam     = 10
)

// Scene is one picture, and what has been computed from it. It is not safe for concurrent use.
type Scene struct {
	captioner *Captioner
	reader    func(context.Context) (*Reader, error)
	picture   *image.NRGBA

	sorted   sorting
	likeness sorter.Likeness
	vectors  []float32
	// given is the text that came with the picture.
	given []ocr.Cell
	// page is what has been read, and studied means that it is all.
	page    page.Page
	studied bool

	sight   sight
	seenBy  *engine
	drafts  map[Request][]draft
	chances map[string]float64
	// figures has a scene for each picture in a page, and answering one for a captioner that takes no questions.
	figures   map[image.Rectangle]*Scene
	answering *Scene
}

type draft struct {
	check.Draft
	tokens []int
}

var errNoPixels = errors.New("the picture has no pixels")

// Look starts on a picture. The work is done when the scene is first asked for something.
func (c *Captioner) Look(photo image.Image) *Scene {
	return &Scene{
		captioner: c, reader: c.reader, picture: picture.Flatten(photo), given: givenText(photo),
		drafts: map[Request][]draft{}, chances: map[string]float64{}, figures: map[image.Rectangle]*Scene{},
	}
}

// Request says how to describe. The zero value gives the defaults.
type Request struct {
	// Beam is how many captions are weighed at once. Zero means DefaultBeam.
	Beam int
	// Alternatives is how many other captions to give, at most. It widens the beam if need be.
	Alternatives int
	// Unchecked gives the model's own words for any picture that is not blank, with no sorting, reading or checking.
	Unchecked bool
	// Full adds a few sentences to a caption, and more lines to the gist of text.
	Full bool
	// Unadapted has an adapted model give the caption that its base would.
	Unadapted bool
}

// Check refuses a request that is out of range.
func (r Request) Check() error {
	if min(r.Beam, r.Alternatives) < 0 || max(r.Beam, r.Alternatives+1) > MaxBeam {
		return fmt.Errorf("the beam must be from 1 to %d, and the alternatives from 0 to %d", MaxBeam, MaxBeam-1)
	}
	return nil
}

// parts yields what produce gives, and then its error. give reports whether more is wanted.
func (s *Scene) parts(produce func(give func(Part) bool) error) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		wanted, err := true, errNoPixels
		if !s.picture.Rect.Empty() {
			err = produce(func(part Part) bool {
				wanted = wanted && yield(part, nil)
				return wanted
			})
		}
		if err != nil && wanted {
			yield(nil, err)
		}
	}
}

// Describe yields the parts of a description as they are ready. An error is the last thing yielded.
//
// A blank picture gives a Blank. A picture gives any Flaw, a Caption, any Details and any Writing.
// A long one, such as a panorama, gives a Stretch for each part in place of the Caption and Details.
// Text gives any Flaw, a Document and the Gaps; if it is mixed, a Figure for each picture follows.
func (s *Scene) Describe(ctx context.Context, request Request) iter.Seq2[Part, error] {
	return s.parts(func(give func(Part) bool) error {
		if request.Unchecked {
			return s.describeUnchecked(ctx, request, give)
		}
		switch kind, err := s.Kind(ctx); {
		case err != nil:
			return err
		case kind == KindBlank:
			give(s.sorted.blank)
			return nil
		case kind == KindPicture:
			return s.describePicture(ctx, request, give)
		default:
			return s.describeText(ctx, request, give)
		}
	})
}

func (s *Scene) describeUnchecked(ctx context.Context, request Request, give func(Part) bool) error {
	if blank, is := s.blank(); is {
		give(blank)
		return nil
	}
	caption, err := s.Caption(ctx, request)
	if err != nil || !give(caption) || !request.Full {
		return err
	}
	return s.giveDetails(ctx, request, give)
}

// giveFlaw gives a photo's flaw, if it has one, and reports whether more is wanted.
func (s *Scene) giveFlaw(give func(Part) bool, isPhoto bool) bool {
	if !isPhoto {
		return true
	}
	flaw := appearance.FlawOf(s.picture)
	return flaw == appearance.None || give(Flaw(flaw))
}
