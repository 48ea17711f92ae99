package phrase

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"descry/models/modelstest"
)

func things(sentence Sentence) (all []string) {
	for _, clause := range sentence {
		if thing := clause.Thing(); thing != "" {
			all = append(all, thing)
		}
	}
	return all
}

func TestTheThingsInASentence(t *testing.T) {
	for text, want := range map[string]string{
		"A man riding a red and white bike in front of a building.":      "man|red and white bike|building",
		"A close-up of two cats sleeping in the living room":             "cats|living room",
		"Woman holds plate of food, fork and knife":                      "woman|plate of food|fork|knife",
		"A car parked on the side of the road in the background":         "car|road",
		"Donuts are being made on a blue background":                     "donuts|blue background",
		"There is a rocket in the sky":                                   "rocket|sky",
		"A cat with large, round, and bright eyes, slightly to the left": "cat|large round and bright eyes",
		"A room with things such as a small, round mirror":               "room|things|small round mirror",
	} {
		if got := strings.Join(things(Parse(text)), "|"); got != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestDroppingAThingLeavesASentence(t *testing.T) {
	for _, test := range [][3]string{
		{"A table with a cup and a plate", "cup", "A table with a plate"},
		{"A table with a cup, a fork, and a plate", "fork", "A table with a cup and a plate"},
		{"A man holding a plate with a cake on it", "plate", "A man"},
		{"A man in a hat is riding a horse", "hat", "A man is riding a horse"},
		{"A cat and a dog on a bed", "cat", "a dog on a bed"},
		{"A cat on a bed", "cat", ""},
		{"There is a cat and a dog", "cat", "There is a dog"},
		{"A hall with a door at the end and a man", "end", "A hall with a door and a man"},
	} {
		sentence := Parse(test[0])
		if got := sentence.Without(slices.IndexFunc(sentence, func(c Clause) bool { return c.Thing() == test[1] })).String(); got != test[2] {
			t.Errorf("%q gives %q", test, got)
		}
	}
}

func TestTidying(t *testing.T) {
	for text, want := range map[string]string{
		"In this image we can see a dog. It is brown.":               "A dog.",
		"The picture shows éclairs":                                  "Éclairs.",
		"A sign for St. John St. in the snow.":                       "A sign for St. John St. in the snow.",
		"A desk with a lamp, a pen, a cup, a book, and a phone.":     "A desk with a lamp, a pen and a cup.",
		"A plate of salad, a bowl, a bowl, a bowl.":                  "A plate of salad and a bowl.",
		`A bus with a sign that says "Leeds" is driving down a road`: "A bus with a sign is driving down a road.",
		"A sign that reads Keep Out near a gate":                     "A sign.",
		"A bus with the number 22 on it sits in a yard":              "A bus sits in a yard.",
		"A clock showing 12:07":                                      "A clock.",
		"A 747 jet over a man's house":                               "A jet over a man's house.",
		"A man reading a book":                                       "A man reading a book.",
		"...":                                                        "",
	} {
		if got := Finished(Parse(Unquoted(Sentences(text, true)[0])).Shortened().String()); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if got := Sentences("Apples, pears, and fi", false); !slices.Equal(got, []string{"Apples, pears"}) {
		t.Errorf("a cut-off sentence gives %q", got)
	}
}

func TestWhatAQuestionTakesForGranted(t *testing.T) {
	for question, want := range map[string]string{
		"What colour is the dog?": "dog", "Is the front door open?": "front door", "How many cats are in the picture?": "cats",
		"What is the man's hat made of?": "man", "Is there a dog in the photo?": "", "What is the weather like?": "", "Is this a cat?": "", "What is this?": "",
		"What does the dog eat?": "dog",
	} {
		if got := strings.Join(Presumed(question), "|"); got != want {
			t.Errorf("%q presumes %q, want %q", question, got, want)
		}
	}
}

func TestNoWordsLeaveAQuotationOrPanic(t *testing.T) {
	vocabulary := strings.Fields(`A a the of and , with in on is red cat cats sign says that "Stop" "go home" 22 number riding front it , the This`)
	modelstest.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 25).Draw(t, "words"), " ")
		sentence := Parse(Unquoted(text)).Shortened().Within(5)
		if said := sentence.String(); strings.Contains(said, "Stop") || strings.Contains(said, "go") || strings.Contains(said, "22") {
			t.Fatalf("%q is left", said)
		}
		for i, clause := range sentence {
			if plain, _ := clause.Uncoloured(); len(sentence.Without(i)) >= len(sentence) || len(plain.noun) > len(clause.noun) {
				t.Fatalf("clause %d did not shrink", i)
			}
		}
		Presumed(text)
	})
}

func TestAVerbAgreesWithWhatIsLeftOfItsSubject(t *testing.T) {
	for sentence, want := range map[string]string{
		"A boy and a girl are standing by a lake": "A boy is standing by a lake",
		"A dog and a cow carry a stick":           "A dog carries a stick",
		"Two dogs and a cow are in a field":       "Two dogs are in a field",
	} {
		if got := Parse(sentence).Without(1).String(); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestTheSubjectOfACaption(t *testing.T) {
	for caption, want := range map[string]string{
		"A corgi puppy on a rug.": "dog", "A photo of a brown teddy bear.": "teddy bear", "A pair of pink sunglasses on a log.": "sunglasses",
		"A can of beer on a rock.": "can", "A woman wearing a red backpack.": "backpack", "A man sitting on a bench.": "", "Two young girls.": "",
	} {
		if noun, person := Subject(caption, false); noun != want || person != (want == "") {
			t.Errorf("%q gives %q, %v", caption, noun, person)
		}
	}
}
