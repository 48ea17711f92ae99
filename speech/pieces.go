package speech

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// longestPiece, in bytes, bounds the wait for the first sound, and a voice's memory.
const longestPiece = 160

// pieces yields text a sentence at a time, with a long sentence cut at a clause or a word.
func pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// Control characters are commands to espeak-ng, and a wrapped line is no new sentence.
		rest := strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, " "), func(r rune) bool {
			return unicode.IsSpace(r) || unicode.IsControl(r)
		}), " ")
		for rest != "" {
			piece := firstPiece(rest)
			if rest = strings.TrimLeft(rest[len(piece):], " "); !yield(strings.TrimRight(piece, " ")) {
				return
			}
		}
	}
}

var clauseEnd = regexp.MustCompile(`[,;:.!?]+["'”’)]* `)

func firstPiece(text string) string {
	end := min(len(text), longestPiece)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	window := text[:end]
	if sentence, rest, _ := uniseg.FirstSentenceInString(window, -1); rest != "" || window == text {
		return sentence
	}
	if clauses := clauseEnd.FindAllStringIndex(window, -1); clauses != nil {
		return window[:clauses[len(clauses)-1][1]]
	}
	if space := strings.LastIndex(window, " "); space > 0 {
		return window[:space]
	}
	return window
}
