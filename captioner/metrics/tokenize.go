package metrics

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// dropped is coco-caption's punctuation list. That list names brackets too, but
// in upper case, which never matches its lower-cased tokens: so they stay.
var dropped = wordSet("'' ' `` ` . ? ! , : - -- ... ;")

// plainForms turns typographic characters and HTML entities into the forms that
// the rules know.
var plainForms = strings.NewReplacer(
	"’", "'", "‘", "`", "“", `"`, "”", `"`, "«", `"`, "»", `"`, "„", `"`,
	"–", " -- ", "—", " -- ", "…", " ... ", "\u00ad", "",
	"&amp;", "&", "&quot;", `"`, "&apos;", "'", "&lt;", " < ", "&gt;", " > ", "&nbsp;", " ",
)

// treebankSymbols are the Penn Treebank's spellings of single symbols.
var treebankSymbols = map[string]string{
	`"`: "''", "[": "-lsb-", "]": "-rsb-", "{": "-lcb-", "}": "-rcb-",
	"€": "$", "£": "#", "¢": "cents",
	"¼": "1/4", "½": "1/2", "¾": "3/4", "⅓": "1/3", "⅔": "2/3",
}

// roundBrackets are respelt inside a token too, as in a smiley.
var roundBrackets = strings.NewReplacer("(", "-lrb-", ")", "-rrb-")

// Tokenize splits a caption as coco-caption does: by the rules of Stanford's
// Penn Treebank tokenizer, in lower case, without punctuation. "A man's hat."
// gives a, man, 's and hat.
func Tokenize(caption string) []string {
	var tokens []string
	// Every token is followed by something, so that a rule can look past its end.
	rest := strings.Join(strings.Fields(plainForms.Replace(caption)), " ") + " "
	for rest != "" {
		if first, size := utf8.DecodeRuneInString(rest); !tokenizable(first) {
			rest = rest[size:]
			continue
		}
		length := tokenLength(rest)
		if token := spell(rest[:length]); !dropped[token] {
			tokens = append(tokens, token)
		}
		rest = rest[length:]
	}
	return tokens
}

// tokenizable is false for spaces and for what Stanford's tokenizer deletes,
// such as control characters and emoji.
func tokenizable(r rune) bool {
	return r != ' ' && r < utf8.RuneError && unicode.IsGraphic(r) && !unicode.Is(unicode.Variation_Selector, r)
}

func spell(token string) string {
	if symbol, ok := treebankSymbols[token]; ok {
		return symbol
	}
	switch {
	case strings.Trim(token, ".") == "":
		return "."
	case strings.Trim(token, "-") == "" && len(token) <= 4: // longer runs are rules, and stay
		return "-"
	}
	return roundBrackets.Replace(strings.ToLower(token))
}

func wordSet(words string) map[string]bool {
	set := make(map[string]bool)
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
