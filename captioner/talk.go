package captioner

import (
	"context"
	"strings"

	"descry/captioner/internal/appearance"
	"descry/captioner/internal/check"
	"descry/captioner/internal/phrase"
	"descry/captioner/internal/smolvlm"
)

func (c *Captioner) chats() bool {
	_, is := c.engine.Load().model.(chattyModel)
	return is
}

// talker returns the scene that takes questions, which is this one unless its captioner was trained here.
func (s *Scene) talker(ctx context.Context) (*Scene, error) {
	if s.captioner.chats() {
		return s, nil
	}
	if s.answering == nil {
		answerer, err := s.captioner.answerer(ctx)
		if err != nil {
			return nil, err
		} else if !answerer.chats() {
			return nil, errNoAnswerer
		}
		s.answering = answerer.Look(s.picture)
	}
	return s.answering, nil
}

func (s *Scene) talk(ctx context.Context, work func(*Scene, *smolvlm.Talk) error) error {
	talker, err := s.talker(ctx)
	if err != nil {
		return err
	}
	return talker.see(ctx, func(seen sight) error {
		talk, _ := seen.(*smolvlm.Talk)
		return work(talker, talk)
	})
}

// assent returns the chance of a yes, and asks nothing twice.
func (s *Scene) assent(ctx context.Context, question string) (float64, error) {
	if chance, asked := s.chances[question]; asked {
		return chance, nil
	}
	err := s.talk(ctx, func(_ *Scene, talk *smolvlm.Talk) error {
		chance, err := talk.Assent(ctx, question)
		if err == nil {
			s.chances[question] = chance
		}
		return err
	})
	return s.chances[question], err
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

func (s *Scene) reply(ctx context.Context, question string, maxTokens int) (answer check.Draft, err error) {
	err = s.talk(ctx, func(talker *Scene, talk *smolvlm.Talk) error {
		found, err := talk.Reply(ctx, question, 1, maxTokens)
		if len(found) > 0 {
			answer = talker.spell(found[0])
		}
		return err
	})
	return answer, err
}
