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

// phraseStart is where a reader might take a breath.
var phraseStart = regexp.MustCompile(`[,;:] | (with|in|on|at|and|is|are|next|near|by|sitting|standing|holding) `)

// promptly is pieces with a long first one cut at a phrase, since a natural voice takes a tenth of a piece's length to make it.
func promptly(text string) iter.Seq[string] {
	const shortest, worthCutting = 6, 30 // bytes
	return func(yield func(string) bool) {
		first := true
		for piece := range pieces(text) {
			if first && len(piece) >= worthCutting {
				if at := phraseStart.FindStringIndex(piece[shortest : len(piece)-shortest]); at != nil {
					if !yield(piece[:shortest+at[0]] + ",") {
						return
					}
					piece = strings.TrimLeft(piece[shortest+at[0]:], ",;: ")
				}
			}
			if first = false; !yield(piece) {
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
