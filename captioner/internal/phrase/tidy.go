package phrase

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Plain puts text on one line.
func Plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

const written = `words?|text|letters?|numbers?|name|title|caption|phrase|year|date`

var (
	opening = regexp.MustCompile(`(?i)^(in (this|the) (image|picture|photo),? (we can see|i can see|there (is|are))?|` +
		`(this|the) (image|picture|photo) (shows|depicts|features|contains|displays|is of)) *`)
	abbreviation = regexp.MustCompile(`\b(\p{Lu}|St|Dr|Mr|Mrs|Ms|Mt|Jr|vs)\. $`)
	// quotation finds the start of any claim about what is written, with or without quotation marks.
	quotation = regexp.MustCompile(`(?i),?(^| )(` +
		`((that|which) )?(says|saying|spells|is labell?ed|labell?ed|titled|entitled|named|called)\b|(that|which) (say|reads?)\b|` +
		`(the|a) (` + written + `) ([^o ]|o[^fn])|(number )?\S*\d|(?-i:\p{Lu}{2,} \p{Lu}{2,})|` +
		`((reading|reads|with|for|of|showing|displaying|is) )?["“‘'][^ ])`)
	// numeral finds one that describes the next word, as in "a 747 jet", and so can be lifted out.
	numeral = regexp.MustCompile(`(?i)\b(a|an|the) (number )?\S*\d\S* (\pL{4,}|bus|car|jet)\b`)
	// aside finds a claim about writing whose end is plain, so that the rest of the sentence can stay.
	aside = regexp.MustCompile(`(?i) ((that|which) (says?|reads?)|saying|reading|labell?ed|titled|(with|and) (the|a) (` + written + `)) ` +
		`(["“][^"”]*["”]|\S*\d\S*)( (written |printed )?on (it|(its|his|her|their|the) (white |black |red |blue )?\pL+)\b)?`)
	leadingCount = regexp.MustCompile(`^\d\d? `)
	// dangling finds what is left hanging when the end of a sentence is cut.
	dangling = regexp.MustCompile(`(?i)([ ,;:]+(a|an|the|and|or|with|of|on|in|at|is|are|that|which|to|for|by|has|showing|displaying|shows|reading))*[ ,;:]*$`)
)

// Sentences splits text. A last sentence that was cut off loses its last clause.
func Sentences(text string, finished bool) (sentences []string) {
	for rest := opening.ReplaceAllString(Plain(text), ""); rest != ""; {
		var sentence string
		// A title such as "St." ends a sentence too, by Unicode's rules.
		for rest != "" && (sentence == "" || abbreviation.MatchString(sentence)) {
			var more string
			more, rest, _ = uniseg.FirstSentenceInString(rest, -1)
			sentence += more
		}
		if comma := strings.LastIndex(sentence, ", "); !finished && rest == "" && comma > 0 {
			sentence = sentence[:comma]
		}
		sentences = append(sentences, strings.TrimSpace(sentence))
	}
	return sentences
}

// Unquoted cuts a sentence where it starts to say what is written, and drops its numerals. Models make those up.
func Unquoted(sentence string) string {
	cut := numeral.ReplaceAllString(leadingCount.ReplaceAllString(aside.ReplaceAllString(sentence, ""), "Several "), "$1 $3")
	if at := quotation.FindStringIndex(cut); at != nil {
		cut = cut[:at[0]]
	}
	if cut == sentence {
		return sentence
	}
	return dangling.ReplaceAllString(strings.TrimRight(cut, ". "), "")
}

// Finished gives a sentence a capital and a stop. It is empty if there are no words.
func Finished(sentence string) string {
	sentence = strings.TrimRight(sentence, " ,;:")
	if !strings.ContainsFunc(sentence, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return ""
	}
	if !strings.ContainsAny(sentence[len(sentence)-1:], ".!?") {
		sentence += "."
	}
	initial, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToTitle(initial)) + sentence[size:]
}
