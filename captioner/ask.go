package captioner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"descry/captioner/internal/check"
	"descry/captioner/internal/page"
	"descry/captioner/internal/phrase"
	"descry/captioner/internal/sorter"
)

// MaxQuestion is the most bytes in a question.
const MaxQuestion = 500

// Reply is the sort of answer that a question gets.
type Reply int

// The replies.
const (
	// CannotTell is the answer whenever the evidence is weak.
	CannotTell Reply = iota
	Yes
	No
	// Said is an answer in the model's words, which are in Text.
	Said
	// Quoted is an answer in the picture's own words, which are in Passages.
	Quoted
	// Absent means that the question takes for granted something that is not there, which is in Text.
	Absent
	// NotWritten means that no line bears on the question.
	NotWritten
	// Plotted means that the answer would be a chart's value or trend, which cannot be read.
	Plotted
	// Empty means that the picture is blank.
	Empty
)

// Answer is what Ask finds.
type Answer struct {
	Reply    Reply
	Text     string
	Passages [][]Line
	// Confidence is from 0 to 1, for the model's own answers. Unsure means that the listener should be warned.
	Confidence float64
	Unsure     bool
}

// CheckQuestion refuses a question that is empty or too long.
func CheckQuestion(question string) error {
	if phrase.Finished(phrase.Plain(question)) == "" {
		return errors.New("the question is empty")
	}
	if len(question) > MaxQuestion {
		return fmt.Errorf("a question can have at most %d bytes, which is about 90 English words", MaxQuestion)
	}
	return nil
}

var (
	errNoAnswerer = errors.New("the default captioner cannot answer questions")

	polite       = regexp.MustCompile(`(?i)^(please,? )?((can|could|would|will) you (please )?tell me|tell me|do you know),? `)
	closed       = regexp.MustCompile(`(?i)^(is|are|was|were|do|does|did|can|could|has|have|had|will|would|should|am|any|if|whether)(n't)? `)
	aboutWriting = regexp.MustCompile(`(?i)\b(says?|said|written|writing|read|reads|text|words?|spell\w*|title|name|named|called|brand|author|price|cost|` +
		`date|expir\w*|number|dose|dosage|ingredients?|flavou?r|time)\b`)
	aboutLabels = regexp.MustCompile(`(?i)\b(title|axis|axes|legend|labels?|about)\b`)
)

// Ask answers a question, with no need to encode or read the picture again. What is written is quoted, and never left to the model.
func (s *Scene) Ask(ctx context.Context, question string) (Answer, error) {
	if err := CheckQuestion(question); err != nil {
		return Answer{}, err
	}
	question = strings.TrimRight(polite.ReplaceAllString(phrase.Plain(question), ""), ".?! ") + "?"
	kind, err := s.Kind(ctx)
	switch {
	case err != nil:
		return Answer{}, err
	case kind == KindBlank:
		return Answer{Reply: Empty}, nil
	case kind == KindPicture && aboutWriting.MatchString(question):
		if err := s.study(ctx, always); err != nil {
			return Answer{}, err
		}
		rows := s.page.Certain()
		if answer := quote(rows.Lookup(question)); answer.Reply == Quoted || rows == nil {
			return answer, nil
		}
		return quote([]page.Page{rows}), nil
	case kind == KindPicture:
		return s.askModel(ctx, question)
	case s.sorted.unreadable != nil:
		return Answer{}, s.sorted.unreadable
	}
	return s.askPage(ctx, question)
}

func quote(passages []page.Page) Answer {
	answer := Answer{Reply: NotWritten}
	for _, passage := range passages {
		answer.Reply, answer.Passages = Quoted, append(answer.Passages, linesOf(passage))
	}
	return answer
}

var aboutPictures = regexp.MustCompile(`(?i)\b(picture|photo|image|colou?r|wearing|look like)s?\b`)

func (s *Scene) askPage(ctx context.Context, question string) (Answer, error) {
	rows := s.page.Around(s.sorted.figures...)
	genre, _ := s.sorted.likeness.Text()
	if isChart(genre) && genre != sorter.PieChart && !aboutLabels.MatchString(question) {
		return Answer{Reply: Plotted}, nil
	}
	answer := quote(rows.Lookup(question))
	if s.sorted.kind == KindMixed && (aboutPictures.MatchString(question) || answer.Reply == NotWritten && !aboutWriting.MatchString(question)) {
		return s.askFigures(ctx, question)
	}
	if answer.Reply == NotWritten && aboutLabels.MatchString(question) {
		title, opening := rows.Gist(briefWords, true)
		if title != nil {
			opening = title
		}
		if opening != nil {
			return quote([]page.Page{opening}), nil
		}
	}
	return answer, nil
}

// askFigures takes the answer of the first picture that has what was asked about.
func (s *Scene) askFigures(ctx context.Context, question string) (answer Answer, err error) {
	for _, box := range s.sorted.figures[:min(len(s.sorted.figures), MaxFigures)] {
		if answer, err = s.Within(box).askModel(ctx, question); err != nil || answer.Reply != No && answer.Reply != Absent {
			break
		}
	}
	return answer, err
}

func (s *Scene) askModel(ctx context.Context, question string) (Answer, error) {
	rules, yesOrNo := check.Standard(), closed.MatchString(question) && !strings.Contains(question, " or ")
	for _, thing := range phrase.Presumed(question) {
		if chance, err := s.witness(ctx)(thing); err != nil || chance < rules.No {
			return Answer{Reply: Absent, Text: thing, Confidence: 1 - chance}, err
		}
	}
	if yesOrNo {
		switch chance, err := s.assent(ctx, question); {
		case err != nil:
			return Answer{}, err
		case chance >= rules.Yes:
			return Answer{Reply: Yes, Confidence: chance, Unsure: chance < rules.Keep}, nil
		case chance <= rules.No:
			return Answer{Reply: No, Confidence: 1 - chance, Unsure: chance > rules.Absent}, nil
		}
		return Answer{}, nil
	}

	const mostTokens = 40
	said, err := s.reply(ctx, question+" Answer briefly.", mostTokens)
	text := append(phrase.Sentences(said.Text, said.Finished), "")[0]
	if counted := strings.TrimRight(text, "."); len(counted) > 2 || strings.Trim(counted, "0123456789") != "" {
		text = phrase.Unquoted(text)
	}
	supported := true
	if err == nil && phrase.AsksForThing(question) {
		supported, err = rules.Supports(text, s.witness(ctx))
	}
	if text = phrase.Finished(text); err != nil || text == "" || !supported {
		return Answer{}, err
	}
	const sure = 0.7
	return Answer{Reply: Said, Text: text, Confidence: said.Fluency, Unsure: said.Fluency < sure}, nil
}
