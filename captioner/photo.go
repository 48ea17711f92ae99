package captioner

import (
	"context"
	"regexp"
	"slices"

	"descry/captioner/internal/check"
	"descry/captioner/internal/ocr"
	"descry/captioner/internal/phrase"
	"descry/captioner/internal/sorter"
)

func (s *Scene) describePicture(ctx context.Context, request Request, give func(Part) bool) error {
	genre, _ := s.sorted.likeness.Picture()
	flawed := false
	if !s.giveFlaw(func(flaw Part) bool { flawed = true; return give(flaw) }, genre != sorter.Drawing || !s.drawn()) {
		return nil
	}
	var caption Caption
	if s.stretches() != nil {
		if wanted, err := s.giveStretches(ctx, request, give); !wanted {
			return err
		}
		genre = sorter.Lettered // A glance at the whole would be too coarse to find writing.
	} else {
		var err error
		caption, err = s.Caption(ctx, request)
		if caption.Unsorted, caption.Unsure = s.sorted.likeness == nil, caption.Unsure || flawed; err != nil || !give(caption) {
			return err
		}
	}
	if request.Full && s.stretches() == nil {
		if err := s.giveDetails(ctx, request, give); err != nil {
			return err
		}
	}
	lines, err := s.writing(ctx, request.Full || genre == sorter.Lettered, caption.Text)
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
	if err != nil {
		return err
	}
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
	return nil
}

const anyText, likelyText = "Is there any readable text?", 0.7

var bearsWriting = regexp.MustCompile(`(?i)\b(sign|label|text|book|poster|screen|packet|package|box|can|bottle|jar|paper|card|menu|note)s?\b`)

// writing returns the words in a photo that were read with confidence. Looking takes time, so it needs a reason to expect some.
func (s *Scene) writing(ctx context.Context, matters bool, caption string) ([]Line, error) {
	expected := s.studied || matters || !s.captioner.chats() || bearsWriting.MatchString(caption)
	if !expected {
		chance, err := s.assent(ctx, anyText)
		if err != nil || chance < likelyText {
			return nil, err
		}
	}
	// Errors are let pass, since a caption is still worth having from a machine with no reader.
	if matters {
		_ = s.study(ctx, always)
	} else if !s.studied {
		glimpsed, _, _ := s.readWith(ctx, ocr.Glance, always)
		s.page = glimpsed.Certain()
	}
	return linesOf(s.page.Certain()), ctx.Err()
}
