// Package phrase takes a caption apart into the things that it names, and puts it together again without some of them.
package phrase

import (
	"slices"
	"strings"
)

// Clause is a noun phrase, with the words that lead up to it: "sitting on" and "a red bench".
type Clause struct {
	lead, noun []string
	// main marks the clause with the sentence's first verb, which hangs on the subject.
	main bool
}

// Sentence is clauses in order. The first is its subject.
type Sentence []Clause

// Parse cuts a sentence into clauses.
func Parse(text string) Sentence {
	words := strings.Fields(strings.ReplaceAll(strings.TrimRight(text, ".!? "), ", ", " , "))
	var sentence Sentence
	var clause Clause
	hasVerb := false
	for i, word := range words {
		leads, isVerb := classify(words, i, clause, hasVerb)
		if leads && clause.noun != nil {
			sentence, clause = append(sentence, clause), Clause{}
		}
		if isVerb && !hasVerb {
			hasVerb, clause.main = true, clause.lead == nil
		}
		if leads {
			clause.lead = append(clause.lead, word)
		} else {
			clause.noun = append(clause.noun, word)
		}
	}
	if len(words) > 0 {
		sentence = append(sentence, clause)
	}
	return sentence
}

// classify reports whether a word leads up to a noun phrase, and whether it is a verb.
func classify(words []string, i int, clause Clause, hasVerb bool) (leads, isVerb bool) {
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return bare(words[i])
	}
	word, last, next := at(i), at(i-1), at(i+1)
	switch {
	case words[i] == "," || listers[word]:
		return !betweenAdjectives(words, i, last, next), false
	case word == "can": // a tin, unless a verb follows
		return slices.Contains([]string{"be", "see", "also"}, next), false
	case joiners[word] || links[word] && (i > 0 || openers[word]):
		return true, word == "is" || word == "are"
	case places[word] && next == "of" || word == "of":
		return clause.noun == nil && clause.lead != nil, false
	case i == 0 || determiners[last] || colours[last] || last == "of":
		return false, false
	}
	isVerb = looksLikeVerb(word, next, clause.noun != nil, hasVerb)
	return isVerb, isVerb
}

// betweenAdjectives reports whether a comma or an "and" joins those of one noun: "a large, round, and shiny table".
func betweenAdjectives(words []string, i int, last, next string) bool {
	if colours[last] && colours[next] {
		return true
	}
	start := i
	for start > 0 && (qualities[bare(words[start-1])] || words[start-1] == ",") {
		start--
	}
	return start > 0 && start < i && words[start] != "," && i+1 < len(words) && !determiners[next] && !links[next] &&
		(determiners[bare(words[start-1])] || bare(words[start-1]) == "with")
}

func looksLikeVerb(word, next string, afterNoun, hasVerb bool) bool {
	endsPhrase := next == "" || links[next] || determiners[next]
	switch {
	case strings.HasSuffix(word, "ing"):
		return !ingNouns[word] || determiners[next]
	case strings.HasSuffix(word, "ed") && len(word) > 4:
		return endsPhrase
	}
	return afterNoun && !hasVerb && isListedVerb(word)
}

// String puts the sentence together, with no final stop.
func (s Sentence) String() string {
	var words []string
	for _, clause := range s {
		words = slices.Concat(words, clause.lead, clause.noun)
	}
	return strings.ReplaceAll(strings.Join(words, " "), " ,", ",")
}

// Thing returns what the clause says is there, such as "red bench", or nothing if it names nothing that can be looked for.
func (c Clause) Thing() string {
	var words []string
	for _, word := range c.noun {
		if word = bare(word); word == "of" && (words == nil || unseen[words[len(words)-1]]) {
			words = nil // "a photo of a dog" claims only the dog
		} else if word != "" && (words != nil || !determiners[word]) {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return ""
	}
	// "A blue background" is a claim, though "the background" is none.
	if head := words[len(words)-1]; unseen[head] && (head != "background" || len(words) == 1) || colours[head] && head != "orange" {
		return ""
	}
	return strings.Join(words, " ")
}

// Uncoloured returns the clause without the colours before its noun, and whether it had any.
func (c Clause) Uncoloured() (Clause, bool) {
	var plain []string
	for i, word := range c.noun {
		if i == len(c.noun)-1 || !colours[bare(word)] && word != "," && word != "and" {
			plain = append(plain, word)
		}
	}
	changed := len(plain) < len(c.noun)
	if changed && len(plain) > 1 && (bare(plain[0]) == "a" || bare(plain[0]) == "an") {
		plain[0] = article(plain[1])
	}
	c.noun = plain
	return c, changed
}

// listed reports whether the clause is one more item of a list.
func (c Clause) listed() bool {
	return c.lead != nil && !slices.ContainsFunc(c.lead, func(word string) bool { return word != "," && !listers[bare(word)] })
}

// free reports whether the clause stands without the one before it.
func (c Clause) free() bool {
	return c.main || c.lead != nil && (c.lead[0] == "," || listers[bare(c.lead[0])] || joiners[bare(c.lead[0])])
}

// isPlaceInList is true of "at the end", in "a hall with a door at the end and a man". The man does not take its lead.
func (s Sentence) isPlaceInList(i int) bool {
	return i > 1 && slices.Index(s[i].noun, "the") == 0 && !s[i].listed() && !s[i].main
}

// Without returns the sentence without a clause and those that hang on it. It is empty if that loses the subject.
func (s Sentence) Without(i int) Sentence {
	end := i + 1
	for end < len(s) && !s[end].free() {
		end++
	}
	rest := slices.Clone(s[end:])
	switch inherits := len(rest) > 0 && rest[0].listed() && end == i+1; {
	case i == 0 && inherits && rest[0].lead[0] == ",": // it may not be a list, and its next item no subject
		return nil
	case s.isPlaceInList(i):
	case inherits && !s[i].listed(): // "with a cup and a plate" becomes "with a plate"
		rest[0].lead = s[i].lead
	case inherits && i > 0 && s[i].lead[0] == "," && !s[i-1].listed() && len(rest[0].lead) > 1: // "a cup, a fork, and a plate" becomes "a cup and a plate"
		rest[0].lead = rest[0].lead[1:]
	case i == 0:
		return nil
	}
	return slices.Concat(s[:i], rest).agreeing()
}

// agreeing mends the verb of a subject that has lost its partner: "a boy are standing".
func (s Sentence) agreeing() Sentence {
	if len(s) < 2 || !s[1].main || len(s[0].noun) == 0 || !setOf("a an")[bare(s[0].noun[0])] || slices.Contains(s[0].noun, "of") {
		return s
	}
	switch verb := s[1].lead[0]; {
	case verb == "are":
		s[1].lead = slices.Concat([]string{"is"}, s[1].lead[1:])
	case verbs[verb]:
		s[1].lead = slices.Concat([]string{singular(verb)}, s[1].lead[1:])
	}
	return s
}

// Shortened drops repeated items from lists, and cuts each to three.
func (s Sentence) Shortened() Sentence {
	const mostItems = 3
	items := 0
	for i := 0; i < len(s); i++ {
		if items++; !s[i].listed() {
			items = 1
		}
		repeated := slices.ContainsFunc(s[:i], func(earlier Clause) bool { return earlier.Thing() != "" && earlier.Thing() == s[i].Thing() })
		if i > 0 && s[i].listed() && (repeated || items > mostItems) {
			s, i, items = s.Without(i), i-1, items-1
			if items > 1 && (i == len(s)-1 || !s[i+1].listed()) && !slices.Contains(s[i-1].lead, "and") {
				s[i].lead = []string{"and"}
			}
		}
	}
	return s
}

// Within drops afterthoughts from the end of a long sentence, until it has at most so many words. Errors gather there.
func (s Sentence) Within(words int) Sentence {
	for i := len(s) - 1; i > 1 && len(strings.Fields(s.String())) > words; i-- {
		if lead := bare(s[i].lead[0]); !s[i].main && !s[i].listed() && (s[i].free() || lead == "with" || lead == "that" || lead == "next") {
			s = s[:i]
		}
	}
	return s
}
