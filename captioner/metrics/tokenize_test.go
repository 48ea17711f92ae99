package metrics

import (
	"strings"
	"testing"
)

// The expected tokens are those of Stanford CoreNLP 3.4.1, less coco-caption's
// punctuation.
func TestTokenize(t *testing.T) {
	for caption, want := range map[string]string{
		"":                                       "",
		" A dog\n\truns. ":                       "a dog runs",
		"A man's dog isn't here; they're gone":   "a man 's dog is n't here they 're gone",
		"(really) [yes] {no}":                    "-lrb- really -rrb- -lsb- yes -rsb- -lcb- no -rcb-",
		"She cannot, won't, gonna":               "she can not wo n't gon na",
		`The dogs' "quoted" “curly” it’s`:        "the dogs quoted curly it 's",
		"St. Patrick's in the U.S. at 5:30 p.m.": "st. patrick 's in the u.s. at 5:30 p.m.",
		"3.5 1,000 $5.99 50% #1 No. 5 no. more":  "3.5 1,000 $ 5.99 50 % # 1 no. 5 no more",
		"black/white t-shirt w/ b&w AT&T":        "black/white t-shirt w / b & w at&t",
		"wait... what?! hmm -- no — yes":         "wait what ?! hmm no yes",
		"rock'n'roll o'clock ma'am 1950's":       "rock 'n' roll o'clock ma'am 1950 's",
		"a dog.a cat,a bird":                     "a dog.a cat a bird",
		"café ÉCOLE 日本語 €5 ½ 😀":                  "café école 日本語 $ 5 1/2",
		"12-year-old 3.5-inch -5":                "12-year-old 3.5-inch -5",
		"me@example.com @user #tag &amp;":        "me@example.com @user #tag &",
	} {
		if got := strings.Join(Tokenize(caption), " "); got != want {
			t.Errorf("Tokenize(%q) = %q, want %q", caption, got, want)
		}
	}
}
