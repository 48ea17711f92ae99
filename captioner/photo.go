package captioner

import (
	"context"
	"regexp"
	"slices"

	"descry/captioner/internal/check"
	"descry/captioner/internal/ocr"
	"descry/captioner/internal/phrase"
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

const anyText, likelyText = "Is there any readable text?", 0.85

// writing returns the words in a photo that were read with confidence. Looking for them is slow, so the model is asked first if there are any.
func (s *Scene) writing(ctx context.Context, expected bool) ([]Line, error) {
	if _, chats := s.sight.(*smolvlm.Talk); chats && !expected && !s.studied {
		chance, err := s.assent(ctx, anyText)
		if expected = chance > likelyText; err != nil {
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
