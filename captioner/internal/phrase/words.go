package phrase

import (
	"strings"
	"unicode"
)

type set map[string]bool

func setOf(words string) set {
	all := set{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// English has few words of these kinds, so whatever is none of them is taken to name a thing.
var (
	listers = setOf("and or plus")
	// joiners start a new statement.
	joiners = setOf("while whilst but as when where because")
	links   = setOf(`about above across after against along alongside amid amidst among around at atop before behind below beneath beside
		between beyond by close down during for from in inside into like near nearby next off on onto out outside over past through
		to together toward towards under underneath up upon with within without away outdoors indoors full
		that which who is are was were be been being has have had does do did there here we see also not very such slightly
		made seen shown held laid built hung worn stuck put`)
	// openers are the links that may start a sentence.
	openers = setOf("in there")
	// places come before "of" in a phrase that says where.
	places      = setOf("front top back side middle edge center centre end corner bottom left right")
	determiners = setOf(`a an the this these those some any several many various multiple other another each every his her its their my your our
		one two three four five six seven eight nine ten few`)
	colours   = setOf("red orange yellow green blue purple pink brown black white grey gray silver gold tan beige")
	qualities = setOf("large small big tall short long wide narrow round rectangular smooth shiny")
	// unseen words name nothing that could be absent.
	unseen = setOf(`it them him he she they itself something image picture photo photograph view scene shot closeup close-up background foreground
		distance air midair mid-air day daytime night dusk sunset time camera display front top back side middle center centre left right
		visible present word words color colour colors colours kind type sort number`)
	ingNouns = setOf(`building ceiling painting drawing clothing railing frosting icing topping dressing stuffing filling pudding bedding awning
		lighting flooring siding seating landscaping living dining parking cutting watering frying shopping swimming vending washing
		evening morning wedding crossing setting ring earring string spring king wing swing thing something dumpling duckling`)
	verbs = setOf(`sit stand lie lay rest ride hold eat drink play walk run fly look wear carry throw catch hit swing jump sleep graze
		drive travel pose smile wait surf ski cut use talk hang show contain feature display pull perform prepare enjoy stare lean cross`)
	// masses take no article.
	masses = setOf(`water grass snow sand hay dirt food fruit bread cheese meat rice pasta broccoli coffee tea milk wine beer juice soup sauce
		produce furniture luggage equipment clothing traffic graffiti smoke foliage hair paper wood`)
	plurals = setOf("people men women children sheep cattle geese teeth feet")
)

// bare returns a word in lower case, without the punctuation around it.
func bare(word string) string {
	return strings.ToLower(strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }))
}

func isPlural(word string) bool {
	return plurals[word] || strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us")
}

func isListedVerb(word string) bool {
	return verbs[word] || verbs[strings.TrimSuffix(word, "s")] || verbs[strings.TrimSuffix(word, "es")] || verbs[strings.TrimSuffix(word, "ies")+"y"]
}

// singular gives a listed verb as one thing does it.
func singular(verb string) string {
	switch {
	case strings.HasSuffix(verb, "ch") || strings.HasSuffix(verb, "ss"):
		return verb + "es"
	case strings.HasSuffix(verb, "y") && !strings.ContainsAny(verb[len(verb)-2:], "aeiou"):
		return strings.TrimSuffix(verb, "y") + "ies"
	}
	return verb + "s"
}
