package things

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"descry/captioner/internal/phrase"
)

var (
	afterArticle = regexp.MustCompile(`(?i)(^|\s)(a|an|the|some|two|three)\s$`)
	afterOwner   = regexp.MustCompile(`(?i)(^|\s)(my|our|his|her|their|your)\s$`)
)

// Unnamed replaces taught names by their nouns. A model that learned "Juno" would call every dog that.
func (b *Book) Unnamed(caption string) string {
	longestFirst := slices.SortedFunc(slices.Values(b.Things), func(a, b Thing) int { return len(b.Name) - len(a.Name) })
	plain := caption
	for _, thing := range longestFirst {
		if !strings.EqualFold(thing.Name, thing.Noun) {
			plain = thing.unnamed(plain)
		}
	}
	if plain == caption {
		return caption
	}
	return phrase.Finished(plain)
}

func (t Thing) unnamed(caption string) string {
	noun := regexp.QuoteMeta(t.Noun)
	// The noun may be there already: "my dog Juno", or "Juno, my guide dog,".
	mention := regexp.MustCompile(`(?i)(\b` + noun + `,? (?:named |called )?)?(` + regexp.QuoteMeta(t.Name) + `)(?:,? ((?:the|my|our|an?) (?:\pL+ )?` + noun + `)\b,?)?`)
	for _, at := range slices.Backward(mention.FindAllStringSubmatchIndex(caption, -1)) {
		before, after, written := caption[:at[0]], caption[at[1]:], caption[at[4]:at[5]]
		last, _ := utf8.DecodeLastRuneInString(caption[:at[4]])
		next, _ := utf8.DecodeRuneInString(caption[at[5]:])
		first, _ := utf8.DecodeRuneInString(written)
		switch ordinary := unicode.IsLower(first); {
		case spaced(first) && (inWord(last) || inWord(next)), ordinary && afterArticle.MatchString(before): // "Junoesque", or "a rose"
		case at[2] >= 0:
			caption = before + t.Noun + after
		case at[6] >= 0:
			caption = before + caption[at[6]:at[7]] + after
		case afterArticle.MatchString(before) || afterOwner.MatchString(before):
			caption = before + t.Noun + after
		default:
			caption = before + phrase.Indefinite(t.Noun) + after
		}
	}
	return caption
}

// spaced is false in the scripts that put nothing between words.
func spaced(r rune) bool {
	return !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
