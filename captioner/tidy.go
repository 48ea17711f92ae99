package captioner

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// plain puts text on one line.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

var opening = regexp.MustCompile(`(?i)^(in (this|the) (image|picture|photo),? (we can see|i can see|there (is|are))?|` +
	`(this|the) (image|picture|photo) (shows|depicts|features|contains|displays|is of)) *`)

// tidy keeps a caption's first sentence, without an opening that says nothing, and without a last clause that was cut off.
func tidy(text string, finished bool) string {
	first, rest, _ := uniseg.FirstSentenceInString(opening.ReplaceAllString(text, ""), -1)
	// A title such as "St." ends a sentence too, by Unicode's rules.
	for rest != "" && abbreviation.MatchString(first) {
		var more string
		more, rest, _ = uniseg.FirstSentenceInString(rest, -1)
		first += more
	}
	if comma := strings.LastIndex(first, ", "); !finished && rest == "" && comma > 0 {
		first = first[:comma]
	}
	first = strings.TrimRight(first, " ,;:")
	if !strings.ContainsFunc(first, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return ""
	}
	if !strings.ContainsAny(first[max(0, len(first)-2):], ".!?") {
		first += "."
	}
	initial, size := utf8.DecodeRuneInString(first)
	return string(unicode.ToTitle(initial)) + first[size:]
}

var abbreviation = regexp.MustCompile(`\b(\p{Lu}|St|Dr|Mr|Mrs|Ms|Mt|Jr|vs)\. $`)
