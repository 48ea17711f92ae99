package captioner

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"

	"descry/captioner/internal/check"
	"descry/captioner/internal/ocr"
	"descry/captioner/internal/phrase"
	"descry/captioner/internal/search"
	"descry/captioner/internal/smolvlm"
	"descry/captioner/internal/sorter"
)

func (s *Scene) describePicture(ctx context.Context, request Request, give func(Part) bool) error {
	genre, _ := s.sorted.likeness.Picture()
	flawed := false
	if !s.giveFlaw(func(flaw Part) bool { flawed = true; return give(flaw) }, genre != sorter.Drawing || !s.drawn()) {
		return nil
	}
	caption, err := s.Caption(ctx, request)
	if caption.Unsorted, caption.Unsure = s.sorted.likeness == nil, caption.Unsure || flawed; err != nil || !give(caption) {
		return err
	}
	if request.Full {
		if err := s.giveDetails(ctx, request, give); err != nil {
			return err
		}
	}
	lines, err := s.writing(ctx, request.Full || genre == sorter.Lettered)
	if lines != nil {
		give(Writing{lines})
	}
	return err
}

// Caption returns a caption, whatever the picture is. Describe is the one to use for people.
func (s *Scene) Caption(ctx context.Context, request Request) (caption Caption, err error) {
	if err := request.Check(); err != nil {
		return Caption{}, err
	}
	drafts, err := s.draft(ctx, max(cmp.Or(request.Beam, DefaultBeam), request.Alternatives+1), request.Unchecked)
	if err != nil {
		return Caption{}, err
	}
	if _, chats := s.sight.(*smolvlm.Talk); chats && !request.Unchecked {
		own := make([]check.Draft, len(drafts))
		for i, one := range drafts {
			own[i] = one.Draft
		}
		best, others, err := check.Standard().Choose(own, request.Alternatives, s.witness(ctx))
		return Caption{Text: best.Text, Confidence: best.Confidence, Unsure: best.Unsure, Alternatives: others}, err
	}
	for _, one := range drafts {
		switch {
		case one.Text == "":
		case caption.Text == "":
			caption = Caption{Text: one.Text, Confidence: one.Fluency, tokens: one.tokens}
		case len(caption.Alternatives) < request.Alternatives && one.Text != caption.Text && !slices.Contains(caption.Alternatives, one.Text):
			caption.Alternatives = append(caption.Alternatives, one.Text)
		}
	}
	caption.Unsure = caption.Text == ""
	return caption, nil
}

// see encodes the picture, once.
func (s *Scene) see(ctx context.Context) error {
	if s.sight != nil {
		return nil
	}
	seen, err := s.captioner.model.look(ctx, s.picture)
	if err == nil {
		s.sight = seen
	}
	return err
}

func (s *Scene) draft(ctx context.Context, width int, unchecked bool) ([]draft, error) {
	key := Request{Beam: width, Unchecked: unchecked}
	if err := s.see(ctx); err != nil || s.drafts[key] != nil {
		return s.drafts[key], err
	}
	write := s.sight.Caption
	if talk, chats := s.sight.(*smolvlm.Talk); chats && !unchecked {
		write = talk.Sentence
	}
	found, err := write(ctx, width)
	if err != nil {
		return nil, err
	}
	for _, sentence := range found {
		s.drafts[key] = append(s.drafts[key], draft{s.spell(sentence), sentence.Tokens})
	}
	return s.drafts[key], nil
}

func (s *Scene) spell(sentence search.Hypothesis) check.Draft {
	return check.Draft{Text: phrase.Plain(s.captioner.model.Text(sentence.Tokens)), Finished: sentence.Finished, Fluency: math.Exp(sentence.MeanLogProbability())}
}

// talking returns the scene that takes questions, which is this one unless its captioner was trained here.
func (s *Scene) talking(ctx context.Context) (*Scene, *smolvlm.Talk, error) {
	if _, chats := s.captioner.model.(chattyModel); !chats {
		if s.answering == nil {
			answerer, err := s.captioner.answerer(ctx)
			if err != nil {
				return nil, nil, err
			}
			s.answering = answerer.Look(s.picture)
		}
		s = s.answering
	}
	err := s.see(ctx)
	talk, _ := s.sight.(*smolvlm.Talk)
	if err == nil && talk == nil {
		err = errNoAnswerer
	}
	return s, talk, err
}

// assent returns the chance of a yes, and asks nothing twice.
func (s *Scene) assent(ctx context.Context, question string) (float64, error) {
	if chance, asked := s.chances[question]; asked {
		return chance, nil
	}
	_, talk, err := s.talking(ctx)
	if err != nil {
		return 0, err
	}
	chance, err := talk.Assent(ctx, question)
	if err == nil {
		s.chances[question] = chance
	}
	return chance, err
}

func (s *Scene) witness(ctx context.Context) check.Witness {
	return func(thing string) (float64, error) { return s.assent(ctx, phrase.Question(thing)) }
}

func (s *Scene) reply(ctx context.Context, question string, maxTokens int) (check.Draft, error) {
	talker, talk, err := s.talking(ctx)
	if err != nil {
		return check.Draft{}, err
	}
	found, err := talk.Reply(ctx, question, 1, maxTokens)
	if err != nil || len(found) == 0 {
		return check.Draft{}, err
	}
	return talker.spell(found[0]), nil
}

// speculation marks a sentence that is not about what can be seen.
var speculation = regexp.MustCompile(`(?i)\b(might|may|could|possibly|probably|likely|perhaps|suggest\w*|indicat\w*|atmosphere|overall|no (other|visible|people|text))\b|[*#]`)

// giveDetails gives the sentences of a longer description that pass the checks whole. Cutting a long sentence would garble it.
func (s *Scene) giveDetails(ctx context.Context, request Request, give func(Part) bool) error {
	const mostTokens, mostSentences = 110, 4
	long, err := s.reply(ctx, "Describe this image in a few sentences.", mostTokens)
	sentences := phrase.Sentences(long.Text, true)
	if !long.Finished && len(sentences) > 0 {
		sentences = sentences[:len(sentences)-1]
	}
	var given []string
	for _, sentence := range sentences {
		supported := request.Unchecked
		if !supported && !speculation.MatchString(sentence) && phrase.Unquoted(sentence) == sentence {
			if supported, err = check.Standard().Supports(sentence, s.witness(ctx)); err != nil {
				return err
			}
		}
		if sentence = phrase.Finished(sentence); supported && sentence != "" && !slices.Contains(given, sentence) {
			if given = append(given, sentence); !give(Detail{sentence}) || len(given) == mostSentences {
				break
			}
		}
	}
	return err
}

// writing returns the words in a photo that were read with confidence. Looking for them is slow, so the model is asked first if there are any.
func (s *Scene) writing(ctx context.Context, expected bool) ([]Line, error) {
	if _, chats := s.sight.(*smolvlm.Talk); chats && !expected && !s.studied {
		const likely = 0.85
		chance, err := s.assent(ctx, "Is there any readable text?")
		if expected = chance > likely; err != nil {
			return nil, err
		}
	}
	rows := s.page
	if expected && !s.studied {
		// A caption is still worth having from a machine with no reader.
		rows, _, _ = s.readWith(ctx, ocr.Glance, always)
		s.page = rows.Certain()
	}
	return linesOf(rows.Certain()), ctx.Err()
}
