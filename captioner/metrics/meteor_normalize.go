package metrics

import (
	"regexp"
	"strings"
)

// meteorSplits are METEOR's own tokenization, which coco-caption runs after the
// Treebank's.
var meteorSplits = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`[^\pL\d .',-]`), " $0 "},
	{regexp.MustCompile(`([\pL\d.])-([\pL\d])`), "$1 $2"},
	{regexp.MustCompile(`(\PL)'(\PL)`), "$1 ' $2"},
	{regexp.MustCompile(`([^\pL\d])'(\pL)`), "$1 ' $2"},
	{regexp.MustCompile(`(\pL)'(\PL)`), "$1 ' $2"},
	{regexp.MustCompile(`(\pL)'(\pL)`), "$1 '$2"},
}

// meteorNormalize parts hyphenated words and symbols, and writes u.s. as us.
func meteorNormalize(tokens []string) []string {
	text := " " + strings.Join(tokens, " ") + " "
	if !strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && notPlainLetter(r) }) {
		return tokens
	}
	for _, split := range meteorSplits {
		text = split.pattern.ReplaceAllString(text, split.replacement)
	}
	fields := strings.Fields(text)
	var words []string
	for i, field := range fields {
		body, hasStop := strings.CutSuffix(field, ".")
		beforeWord := i+1 < len(fields) && !notPlainLetter(rune(fields[i+1][0]))
		switch {
		case hasStop && strings.Contains(body, "."):
			words = append(words, strings.ReplaceAll(body, ".", ""))
		case hasStop && body != "" && !beforeWord:
			words = append(words, body, ".")
		default:
			words = append(words, field)
		}
	}
	return words
}
