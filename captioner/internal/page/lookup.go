package page

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"descry/captioner/internal/ocr"
)

// topic is a kind of thing that people ask of a document.
type topic struct {
	asked *regexp.Regexp
	// labels are what a document may call it, and value is what it looks like.
	labels string
	value  *regexp.Regexp
	// evident values need no label.
	evident bool
}

const month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

var topics = []topic{
	{regexp.MustCompile(`\b(how much|total|owe|cost|price|amount|pay|paid|spend|spent)\b`), "total amount due balance payable", regexp.MustCompile(`\d[.,]\d\d\b|[$€£¥] ?\d`), false},
	{regexp.MustCompile(`\b(when|date|day|deadline)\b`), "date dated", regexp.MustCompile(`\b\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d(st|nd|rd|th)? ?` + month + `|\b` + month + ` \d`), true},
	{regexp.MustCompile(`\b(time|o'clock)\b`), "time", regexp.MustCompile(`\b\d\d?:\d\d|\d ?[ap]m\b`), true},
	{regexp.MustCompile(`\b(phone|telephone|call|mobile)\b`), "tel telephone phone call mobile", regexp.MustCompile(`\+\d[\d ()-]{8,}|\(?\b\d{2,5}\)?[ -]\d{3,4}[ -]?\d{3,4}\b`), true},
	{regexp.MustCompile(`\be-?mail\b`), "email mail", regexp.MustCompile(`\w@\w+\.\w`), true},
	{regexp.MustCompile(`\b(website|web address|url)\b`), "web website", regexp.MustCompile(`https?://|www\.`), true},
	{regexp.MustCompile(`\baddress\b`), "address", regexp.MustCompile(`\d.* (street|st|road|rd|avenue|ave|lane|drive|way)\b`), true},
}

var (
	word   = regexp.MustCompile(`[\pL\pN]+`)
	filler = strings.Fields("much many say says said tell please page document letter picture image text number there need get mention mentioned")
	// numberSigns are how "number" is written in a label.
	numberSigns = regexp.MustCompile(`#|\b(no|number|id)\b`)
)

func stems(text string) (all []string) {
	for _, w := range word.FindAllString(strings.ToLower(text), -1) {
		if !english.IsStopWord(w) && !slices.Contains(filler, w) {
			all = append(all, english.Stem(w, false))
		}
	}
	return all
}

// Lookup returns up to three passages that bear on a question, in the page's order, each with its label. It returns none rather than guess.
func (p Page) Lookup(question string) (passages []Page) {
	question = strings.ToLower(question)
	var about *topic
	if at := slices.IndexFunc(topics, func(t topic) bool { return t.asked.MatchString(question) }); at >= 0 {
		about = &topics[at]
	}
	scores := p.scores(question, about)
	if len(scores) == 0 || slices.Max(scores) <= 0 {
		return nil
	}
	const most = 3
	for i, best := 0, slices.Max(scores); i < len(p) && len(passages) < most; i++ {
		if scores[i] >= 0.85*best {
			passages = append(passages, p.passage(i))
			i += len(passages[len(passages)-1]) - 1
		}
	}
	return passages
}

func (p Page) scores(question string, about *topic) []float64 {
	rowStems, rows := make([][]string, len(p)), map[string]float64{}
	for i, row := range p {
		rowStems[i] = stems(row.Text())
		for _, stem := range slices.Compact(slices.Sorted(slices.Values(rowStems[i]))) {
			rows[stem]++
		}
	}
	// particular words are those that say more than the topic: "tax" in "how much is the tax".
	asked, particular := stems(question), stems(question)
	if about != nil {
		particular = stems(about.asked.ReplaceAllString(question, ""))
	}
	scores := make([]float64, len(p))
	for i := range p {
		has := func(stem string) bool { return slices.Contains(rowStems[i], stem) }
		for _, stem := range asked {
			if has(stem) {
				scores[i] += 1 + 1/math.Sqrt(rows[stem])
			}
		}
		text := strings.ToLower(p.passage(i).text())
		if scores[i] > 0 && strings.Contains(question, "number") && numberSigns.MatchString(text) {
			scores[i]++
		}
		if about != nil {
			scores[i] += about.fit(text, strings.ToLower(p[i].Text()), scores[i] > 0, has)
		}
		// A line that lacks most of what was asked is about something else.
		if matched := len(slices.DeleteFunc(slices.Clone(particular), func(stem string) bool { return !has(stem) })); 2*matched < len(particular) && (about == nil || matched == 0) {
			scores[i] = 0
		}
	}
	return scores
}

// fit scores a passage by whether it has the topic's label and kind of value.
func (t *topic) fit(passage, row string, matched bool, has func(stem string) bool) float64 {
	switch labelled := slices.ContainsFunc(stems(t.labels), has); {
	case (labelled || matched) && t.value.MatchString(passage):
		return 2
	case t.evident && t.value.MatchString(row):
		return 1
	case labelled:
		return 0.5
	}
	return 0
}

func (p Page) text() string {
	texts := make([]string, len(p))
	for i, row := range p {
		texts[i] = row.Text()
	}
	return strings.Join(texts, " ")
}

// passage returns a row, with the next if it is a label whose value is below it, or a sentence that goes on there.
func (p Page) passage(i int) Page {
	text := p[i].Text()
	bareLabel := !strings.ContainsAny(text, "0123456789") && (strings.HasSuffix(text, ":") || !strings.Contains(text, ":") && wordsIn(text) <= 2*len(p[i])+1)
	if i+1 < len(p) && text != "" && (bareLabel || Wraps(p[i], p[i+1])) && near(p[i], p[i+1]) {
		return p[i : i+2]
	}
	return p[i : i+1]
}

func near(above, below ocr.Row) bool {
	a, b := above.Box(), below.Box()
	return b.Min.Y > a.Min.Y && b.Min.Y-a.Max.Y < 3*a.Dy()/2 && a.Min.X < b.Max.X && b.Min.X < a.Max.X
}

var count = regexp.MustCompile(`(?i)\b(qty|quantity|items)\b`)

var totalLine = regexp.MustCompile(`(?i)\b(total|amount due|balance due|to pay)\b.*\d[.,]\d\d\b`)

// Total returns a receipt's lines that give a total, up to four. It does not choose between them.
func (p Page) Total() Page {
	totals := slices.DeleteFunc(slices.Clone(p), func(row ocr.Row) bool { return !totalLine.MatchString(row.Text()) || count.MatchString(row.Text()) })
	return totals[:min(len(totals), 4)]
}
