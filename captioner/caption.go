package captioner

import (
	"cmp"
	"context"
	"math"
	"slices"

	"descry/captioner/internal/check"
	"descry/captioner/internal/phrase"
	"descry/captioner/internal/search"
	"descry/captioner/internal/smolvlm"
)

// Caption returns a caption, whatever the picture is. Describe is the one to use for people.
func (s *Scene) Caption(ctx context.Context, request Request) (caption Caption, err error) {
	if err := request.Check(); err != nil {
		return Caption{}, err
	}
	drafts, err := s.draft(ctx, request)
	if err != nil {
		return Caption{}, err
	}
	if s.captioner.chats() && !request.Unchecked {
		best, others, err := check.Standard().Choose(texts(drafts), request.Alternatives, s.witness(ctx))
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

func texts(drafts []draft) []check.Draft {
	all := make([]check.Draft, len(drafts))
	for i, one := range drafts {
		all[i] = one.Draft
	}
	return all
}

// see encodes the picture, once, and then does some work with what was seen.
func (s *Scene) see(ctx context.Context, work func(sight) error) error {
	return s.onDevice(ctx, func() error {
		if s.sight == nil {
			seen, err := s.seenBy.look(ctx, s.picture)
			if err != nil {
				return err
			}
			s.sight = seen
		}
		return work(s.sight)
	})
}

func (s *Scene) draft(ctx context.Context, request Request) ([]draft, error) {
	key := Request{Beam: max(cmp.Or(request.Beam, DefaultBeam), request.Alternatives+1), Unchecked: request.Unchecked, Unadapted: request.Unadapted}
	if s.drafts[key] != nil {
		return s.drafts[key], nil
	}
	err := s.see(ctx, func(seen sight) error {
		found, err := write(ctx, seen, key)
		for _, sentence := range found {
			s.drafts[key] = append(s.drafts[key], draft{s.spell(sentence), sentence.Tokens})
		}
		return err
	})
	return s.drafts[key], err
}

func write(ctx context.Context, seen sight, request Request) (_ []search.Hypothesis, err error) {
	talk, chats := seen.(*smolvlm.Talk)
	if !chats {
		return seen.Caption(ctx, request.Beam)
	}
	if !request.Unadapted {
		if talk, err = talk.Adapted(ctx); err != nil {
			return nil, err
		}
	}
	if request.Unchecked {
		return talk.Caption(ctx, request.Beam)
	}
	return talk.Sentence(ctx, request.Beam)
}

func (s *Scene) spell(sentence search.Hypothesis) check.Draft {
	return check.Draft{Text: phrase.Plain(s.seenBy.Text(sentence.Tokens)), Finished: sentence.Finished, Fluency: math.Exp(sentence.MeanLogProbability())}
}
