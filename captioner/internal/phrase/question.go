package phrase

import (
	"regexp"
	"strings"
)

// Question asks whether a thing is there.
func Question(thing string) string {
	head, _, _ := strings.Cut(thing, " of ")
	switch head = head[strings.LastIndex(head, " ")+1:]; {
	case isPlural(head):
		return "Are there " + thing + "?"
	case masses[head]:
		return "Is there " + thing + "?"
	}
	return "Is there " + article(thing) + " " + thing + "?"
}

// Indefinite puts "a" or "an" before a noun that takes one.
func Indefinite(noun string) string {
	if head := noun[strings.LastIndex(noun, " ")+1:]; isPlural(head) || masses[head] {
		return noun
	}
	return article(noun) + " " + noun
}

func article(word string) string {
	if strings.ContainsAny(word[:1], "aeiou") {
		return "an"
	}
	return "a"
}

var (
	definite = regexp.MustCompile(`(?i)\b(the|this|that|these|those|his|her|my|their|how many|(kind|type|sort|breed) of) `)
	// describing questions end with what they ask of the thing: "Is the door open?"
	describing = regexp.MustCompile(`(?i)^(is|are|was|were|does|do) (the|this|that|these|those|his|her|my|their) \S+( \S+)*$`)
	possessive = regexp.MustCompile(`['’]s .*`)
	// abstract things are not seen as objects are.
	abstract = setOf("weather season place room location main subject object thing mood size shape material breed age pattern same")
	forThing = regexp.MustCompile(`(?i)^(what|which|who)\b`)
	quality  = regexp.MustCompile(`(?i)\b(colou?rs?|doing|shape|size|weather|season|made|material|happening|expression|way|direction)\b`)
)

// Presumed returns the things that a question takes for granted: "dog", in "What colour is the dog?"
func Presumed(question string) (things []string) {
	for _, at := range definite.FindAllStringIndex(question, -1) {
		rest := Parse("the " + possessive.ReplaceAllString(question[at[1]:], ""))
		if len(rest) == 1 && describing.MatchString(question) && len(rest[0].noun) > 2 {
			rest[0].noun = rest[0].noun[:len(rest[0].noun)-1]
		}
		thing, _, _ := strings.Cut(rest[0].Thing(), " of ")
		if last := thing[strings.LastIndex(thing, " ")+1:]; thing != "" && !abstract[last] && !unseen[last] && !strings.Contains(" "+thing+" ", " a ") {
			things = append(things, thing)
		}
	}
	return things
}

// AsksForThing reports whether the answer would name a thing, and not a colour, a number or a deed.
func AsksForThing(question string) bool {
	return forThing.MatchString(question) && !quality.MatchString(question)
}
