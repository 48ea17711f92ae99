package phrase

import (
	"slices"
	"strings"
)

var (
	persons = setOf(`man men woman women person people boy girl child children kid baby toddler lady guy couple family group player skier surfer
		skateboarder snowboarder rider astronaut chef soldier officer worker teenager adult gentleman bride groom face`)
	bearing = setOf("holding holds wearing wears carrying carries with")
	young   = map[string]string{"puppy": "dog", "kitten": "cat"}
	// compounds say little without the word before them.
	compounds = setOf("bear animal toy control phone case box bottle car clock")
)

// head returns the word that a noun phrase is about, in the form in which nouns are compared.
func head(thing string) string {
	thing, _, _ = strings.Cut(strings.TrimPrefix(thing, "pair of "), " of ")
	word := strings.ToLower(thing[strings.LastIndex(thing, " ")+1:])
	if grown, is := young[word]; is {
		return grown
	}
	return word
}

// IsPerson reports whether a noun names someone.
func IsPerson(noun string) bool {
	return persons[head(noun)] || persons[strings.TrimSuffix(head(noun), "s")]
}

// Subject returns the noun for what a caption is about, or nothing. If that is a person, it gives what they hold or wear or, if any will do, the next thing named.
func Subject(caption string, anyWillDo bool) (noun string, person bool) {
	for _, clause := range Parse(caption) {
		thing := clause.Thing()
		switch {
		case thing == "":
		case IsPerson(thing) || head(thing) == "hand":
			person = true
		case person && !anyWillDo && !slices.ContainsFunc(clause.lead, func(word string) bool { return bearing[word] }):
			return "", true
		default:
			words := strings.Fields(thing)
			if at := slices.Index(words, head(thing)); at > 0 && compounds[words[at]] && setOf("teddy stuffed toy remote cell alarm")[words[at-1]] {
				return words[at-1] + " " + words[at], false
			}
			return head(thing), false
		}
	}
	return "", person
}

// mention returns the one clause that names a single thing of some kind, or -1.
func (s Sentence) mention(noun string) int {
	names := func(c Clause) bool { return c.Thing() != "" && head(c.Thing()) == head(noun) }
	at := slices.IndexFunc(s, names)
	if at < 0 || slices.ContainsFunc(s[at+1:], names) || !setOf("a an the")[bare(s[at].noun[0])] {
		return -1
	}
	return at
}

// Mentions reports whether a caption names exactly one thing of some kind.
func Mentions(caption, noun string) bool { return Parse(caption).mention(noun) >= 0 }

// Named puts a name in a caption: "Juno, a brown dog, on a bed." It reports false unless the caption Mentions its noun.
func Named(caption, name, noun string) (string, bool) {
	sentence := Parse(caption)
	at := sentence.mention(noun)
	if at < 0 {
		return caption, false
	}
	words := sentence[at].noun
	if start := slices.Index(words, "of") + 1; start > 0 && start < len(words) && determiners[bare(words[start])] { // "a photo of a dog"
		sentence[at].lead, words = slices.Concat(sentence[at].lead, words[:start]), words[start:]
	}
	words[0] = strings.ToLower(words[0])
	switch last := at == len(sentence)-1 || slices.Index(sentence[at+1].lead, ",") == 0; {
	case strings.Contains(name, " ") && head(name) == head(noun): // "my red bag" needs no gloss
		sentence[at].noun = []string{name}
		return Finished(sentence.String()), true
	case last:
		sentence[at].noun = slices.Concat([]string{name, ","}, words)
	default:
		sentence[at].noun = slices.Concat([]string{name, ","}, words, []string{","})
	}
	return sentence.String() + ".", true
}
