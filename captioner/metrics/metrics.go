// Package metrics scores captions against people's own, with the measures that
// captioning papers report: BLEU, METEOR, ROUGE-L and CIDEr-D. It follows the
// coco-caption tools, so that its figures can stand beside published ones, and
// needs neither Java nor Python.
package metrics

import (
	"errors"
	"fmt"
	"strings"
)

// Item is one picture's caption and the captions to judge it by, as raw text.
type Item struct {
	Candidate  string
	References []string
}

// Scores holds the measures of a set of captions on coco-caption's scale:
// CIDEr runs from 0 to 10 and the others from 0 to 1.
type Scores struct {
	Images int     `json:"images"`
	BLEU1  float64 `json:"bleu1"`
	BLEU2  float64 `json:"bleu2"`
	BLEU3  float64 `json:"bleu3"`
	BLEU4  float64 `json:"bleu4"`
	METEOR float64 `json:"meteor"`
	ROUGEL float64 `json:"rouge_l"`
	CIDEr  float64 `json:"cider"`
}

// Score measures the items as one corpus. Each needs a reference; an empty
// candidate is allowed and matches nothing.
func Score(items []Item) (Scores, error) {
	tokenize := Tokenize
	if alreadyTokenized(items) {
		tokenize = strings.Fields
	}
	if len(items) == 0 {
		return Scores{}, errors.New("there are no captions to score")
	}
	references := make([][][]string, len(items))
	for picture, item := range items {
		if len(item.References) == 0 {
			return Scores{}, fmt.Errorf("caption %d, %q, has no references", picture+1, item.Candidate)
		}
		for _, reference := range item.References {
			references[picture] = append(references[picture], tokenize(reference))
		}
	}
	meteor, err := newMeteor()
	if err != nil {
		return Scores{}, err
	}
	cider := NewCIDEr(references)

	var (
		bleuTotal          bleuCounts
		meteorTotal        meteorCounts
		rougeSum, ciderSum float64
	)
	for picture, item := range items {
		candidate := Tokenize(item.Candidate)
		bleuTotal.add(candidate, references[picture])
		meteorTotal.add(meteor.best(candidate, references[picture]))
		rougeSum += rougeL(candidate, references[picture])
		ciderSum += cider.Score(picture, candidate)
	}
	return Scores{
		Images: len(items),
		BLEU1:  bleuTotal.score(1),
		BLEU2:  bleuTotal.score(2),
		BLEU3:  bleuTotal.score(3),
		BLEU4:  bleuTotal.score(4),
		METEOR: meteorTotal.score(),
		ROUGEL: rougeSum / float64(len(items)),
		CIDEr:  ciderSum / float64(len(items)),
	}, nil
}

// alreadyTokenized reports whether tokenizing would change at most one reference
// in a thousand. Such a set has been through the tokenizer, and a second pass
// would drop the stops that the first one kept, and move published scores.
func alreadyTokenized(items []Item) bool {
	all, changed := 0, 0
	for _, item := range items {
		for _, reference := range item.References {
			if all++; strings.Join(Tokenize(reference), " ") != reference {
				changed++
			}
		}
	}
	return changed <= all/1000
}
