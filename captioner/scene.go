package captioner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"iter"
	"math"
	"slices"

	"descry/captioner/internal/search"
	"descry/captioner/internal/trained"
	"descry/captioner/picture"
)

// MaxBeam is the widest search.
const MaxBeam = 10

// Scene is one picture, and what has been computed from it. It is not safe for concurrent use.
type Scene struct {
	captioner *Captioner
	picture   *image.NRGBA
	encoded   []float32
}

// Look starts on a picture. The work is done when the scene is first asked for something.
func (c *Captioner) Look(photo image.Image) *Scene {
	return &Scene{captioner: c, picture: picture.Flatten(photo)}
}

// Request says how to describe. The zero value gives the defaults.
type Request struct {
	// Beam is how many captions are weighed at once. Zero means the model's own.
	Beam int
	// Alternatives is how many other captions to give, at most. It widens the beam if need be.
	Alternatives int
	// Unchecked gives the model's own words, untidied.
	Unchecked bool
}

// Check refuses a request that is out of range.
func (r Request) Check() error {
	if min(r.Beam, r.Alternatives) < 0 || max(r.Beam, r.Alternatives+1) > MaxBeam {
		return fmt.Errorf("the beam must be from 1 to %d, and the alternatives from 0 to %d", MaxBeam, MaxBeam-1)
	}
	return nil
}

// Part is a piece of a description: a Blank or a Caption. Later versions may add others, so ignore those that you do not know.
type Part interface{ part() }

// Blank is a picture of one colour. No model is shown it, since one would invent something.
type Blank struct {
	Colour color.NRGBA
}

// Caption is a sentence about a picture.
type Caption struct {
	// Text is empty if the model had nothing to say.
	Text string
	// Confidence is the geometric mean of the tokens' probabilities, from 0 to 1.
	Confidence float64
	// Alternatives are the next likeliest captions, best first.
	Alternatives []string

	tokens []int
}

func (Blank) part()   {}
func (Caption) part() {}

// Describe yields the parts of a description as they are ready. An error is the last thing yielded.
func (s *Scene) Describe(ctx context.Context, request Request) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		if s.picture.Rect.Empty() {
			yield(nil, errors.New("the picture has no pixels"))
		} else if colour, flat := flatColour(s.picture); flat {
			yield(Blank{colour}, nil)
		} else if caption, err := s.Caption(ctx, request); err != nil {
			yield(nil, err)
		} else {
			yield(caption, nil)
		}
	}
}

// Caption returns the model's caption, whatever the picture is. Describe is the one to use for people.
func (s *Scene) Caption(ctx context.Context, request Request) (caption Caption, err error) {
	c := s.captioner
	if err = request.Check(); err == nil && s.encoded == nil {
		s.encoded, err = c.model.Encode(ctx, s.picture)
	}
	if err != nil {
		return Caption{}, err
	}
	found, err := c.model.Caption(ctx, s.encoded, max(cmp.Or(request.Beam, c.family.beam), request.Alternatives+1))
	if err != nil {
		return Caption{}, err
	}
	for _, sentence := range found {
		switch text := c.spell(sentence, request.Unchecked); {
		case text == "":
		case caption.Text == "":
			caption = Caption{Text: text, Confidence: math.Exp(sentence.MeanLogProbability()), tokens: sentence.Tokens}
		case len(caption.Alternatives) < request.Alternatives && text != caption.Text && !slices.Contains(caption.Alternatives, text):
			caption.Alternatives = append(caption.Alternatives, text)
		}
	}
	return caption, nil
}

func (c *Captioner) spell(sentence search.Hypothesis, unchecked bool) string {
	text := plain(c.model.Text(sentence.Tokens))
	if unchecked || !c.family.tidied {
		return text
	}
	return tidy(text, sentence.Finished)
}

// Glance is where a model looked as it chose one word.
type Glance struct {
	Word string
	// Shares has a row of shares for each row of a square grid over the picture. Together they come to 1.
	Shares [][]float32
}

// ErrNoAttention means that the model is not one that attends to parts of a picture.
var ErrNoAttention = errors.New("only a masked-convolution model, trained with attention, can show where it looked")

// Attends reports whether Scene.Attention works with this model.
func (c *Captioner) Attends() bool {
	model, isTrained := c.model.(*trained.Model)
	return isTrained && model.Attends()
}

// Attention returns a glance for each word of a caption that this scene gave.
func (s *Scene) Attention(ctx context.Context, caption Caption) ([]Glance, error) {
	model, isTrained := s.captioner.model.(*trained.Model)
	if !isTrained || !model.Attends() {
		return nil, ErrNoAttention
	}
	if s.encoded == nil {
		return nil, errors.New("this scene has given no caption")
	}
	shares, err := model.Attention(ctx, s.encoded, caption.tokens)
	if err != nil {
		return nil, err
	}
	glances, side := make([]Glance, len(shares)), int(math.Sqrt(float64(model.Cells)))
	for i, word := range model.Vocabulary.Words(caption.tokens) {
		glances[i] = Glance{word, slices.Collect(slices.Chunk(shares[i], side))}
	}
	return glances, nil
}
