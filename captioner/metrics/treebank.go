package metrics

import (
	"regexp"
	"strings"
)

// Pieces of the token rules.
const (
	letter       = `[\pL\pM]`
	alphanumeric = `[\pL\pM\p{Nd}]`
	dottedWord   = letter + alphanumeric + `*(?:[.!?]` + letter + alphanumeric + `*)*`
	compoundPart = `(?:[dDoOlL]'` + alphanumeric + `)?` + alphanumeric + `+`
	compound     = compoundPart + `(?:[-_‐‑]` + compoundPart + `)*`
	slashedPart  = `[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}`
	acronym      = `[A-Za-z](?:\.[A-Za-z])+`
	clitic       = `'(?i:[msd]|re|ve|ll)`

	// abbreviation keeps its full stop. Those that are also common words need a capital.
	abbreviation = `(?i:mrs?|ms|drs?|profs?|sens?|reps?|attys?|lt|col|gen|messrs|govs?|adm|rev|maj|sgt|cpl|pvt|` +
		`capt|ste?|ave|pres|lieut|hon|brig|co?mdr|pfc|spc|supts?|det|mmes?|mlles?|mt|ft|vs|cf|alex|wm|jos|cie|` +
		`dept|jr|sr|bros|(?:ed|ph)\.d|blvd|rd|esq|etc|al|seq|tel|est|ext|sq|bldg|` +
		`inc|cos?|corp|pp?t[ye]s?|ltd|plc|rt|bancorp|bhd|assn|univ|intl|sys|` +
		`jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu|thurs|fri|` +
		`ala|ariz|calif|colo|conn|ct|dak|fla|ga|ind|kans?|ky|md|mich|minn|mo|mont|neb|nev|okla|penn|tenn|` +
		`va|vt|wisc?|wyo)|Az|Ark|Del|Ill|La|Mass|Miss|Ore|Pa|Tex|Wash`

	// sentenceOpener after "C." shows that the full stop ended a sentence.
	sentenceOpener = `(?:A|About|After|An|As|At|But|He|Her|Here|However|If|In|It|Many|More|Now|Once|One|Other|` +
		`Our|She|Since|So|Some|Such|That|The|Their|Then|There|These|They|This|We|What|When|While|Yet|You)`
)

// tokenRules work as in a lexer: the longest match wins, then the earliest rule.
// A rule's group, if it has one, is the token; the rest only has to follow it.
var tokenRules = compileRules(
	// Contractions: can not, gon na, 't is, man 's, is n't.
	`(?i:(can)not)`, `(?i:(gon|wan)na)`, `(?i:(got)ta)`, `(?i:(gim|lem)me)`, `(?i:('t)(?:is|was))`,
	`(`+dottedWord+`)`+clitic,
	`([A-Za-z]*[A-MO-Za-mo-z])(?i:n't)`,
	`(`+clitic+`)[^A-Za-z]`,
	`(?i:(n't))[^A-Za-z]`,

	// Words that keep an apostrophe: 'n', ma'am, O'Neil, '50s.
	`(?i:'n'?|'em|'till?|'cause|'[2-9]0s|[ldj]'|dunkin'|somethin'|ol'|c'mon|e'er|s'mores|ev'ry|li'l|nat'l|nor'easter)`,
	`[A-HJ-XZn]'`+letter+`{2,}`,
	letter+`+[aeiouyAEIOUY]'[aeiouA-Z]`+letter+`*`,
	`([yY]')`+letter,
	`('\d\d) `,

	// Full stops that belong to a word: St., p.m., an initial, No. 5.
	`(?:`+abbreviation+`|`+acronym+`|[A-Za-z])\.`,
	`([A-Za-z])\. (?:`+sentenceOpener+` |$)`,
	`(?i:((?:ca|figs?|prop|nos?|art|pp|op)\.)) ?\d`,
	`((?:`+dottedWord+`|`+compound+`)\.)[,;:]`,

	// Words and numbers: t-shirt, 3.5-inch, and/or, AT&T, 5:30.
	dottedWord,
	compound,
	`[A-Za-z0-9][A-Za-z0-9.,]*(?:-(?:[A-Za-z0-9]+|`+acronym+`\.))+`,
	slashedPart+`(?:/`+slashedPart+`){1,2}`,
	`[A-Z]+(?:[+&][A-Z]+)+`,
	`[-+]?(?:\d*(?:[.:,]\d+)+|\d+)`,
	`\d{1,4}-\d{1,4}/\d{1,4}`,
	`[A-Z]*\$`,
	`(?i:-[lr][rsc]b-|c\+\+|[cf]#)`,

	// Addresses, handles, tags and smileys.
	`(?i:https?)://[^ "<>|()]+[^ "<>|.!?(){},-]`,
	`[A-Za-z0-9][^ "<>|()]*@(?:[^ "<>|().]+\.)*[^ "<>|().,]+`,
	`@[A-Za-z_]\w*|#`+letter+`+`,
	`</?[A-Za-z][\w:.-]*/?>`,
	`([<>]?[:;=][-o*']?[()DPdpO\\{@|\[\]])[^A-Za-z0-9]`,

	// Runs of one mark, and last any single character.
	"[?!]+|\\.{3,}|-+|\\*+|_+|#+|@+|''|``|<<|>>",
	`.`,
)

// fusedWords are the runs of plain letters that the rules split.
var fusedWords = wordSet("cannot gonna wanna gotta gimme lemme")

func compileRules(patterns ...string) []*regexp.Regexp {
	rules := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		rules[i] = regexp.MustCompile(`^(?:` + pattern + `)`)
		rules[i].Longest()
	}
	return rules
}

// tokenLength is the size in bytes of the token that starts text, which must
// end in a space.
func tokenLength(text string) int {
	// Nearly every token is a plain word or a lone mark, and needs no rule.
	field, _, _ := strings.Cut(text, " ")
	if len(field) == 1 || !strings.ContainsFunc(field, notPlainLetter) && !fusedWords[strings.ToLower(field)] {
		return len(field)
	}
	var length, longestMatch int
	for _, rule := range tokenRules {
		if bounds := rule.FindStringSubmatchIndex(text); bounds != nil && bounds[1] > longestMatch {
			longestMatch, length = bounds[1], bounds[len(bounds)-1]
		}
	}
	return length
}

func notPlainLetter(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') }
