package captioner

import (
	"context"
	"strings"

	"descry/captioner/internal/appearance"
	"descry/captioner/internal/check"
	"descry/captioner/internal/phrase"
	"descry/captioner/internal/smolvlm"
)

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

// witness looks for a thing's colours in the pixels before it asks, since the model agrees to any colour that it named.
func (s *Scene) witness(ctx context.Context) check.Witness {
	return func(thing string) (float64, error) {
		least := 0.0003
		if strings.HasSuffix(thing, "background") {
			least = 0.15
		}
		for word := range strings.FieldsSeq(thing) {
			if appearance.ShareOf(s.picture, word) < least {
				return 0, nil
			}
		}
		return s.assent(ctx, phrase.Question(thing))
	}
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
