package metrics

import (
	"bufio"
	"bytes"
	"compress/gzip"
	_ "embed" // for the WordNet table
	"fmt"
	"slices"
	"strings"
	"sync"
)

// wordnetTable is written by internal/makewordnet, which gives its format.
//
//go:embed wordnet/synsets.txt.gz
var wordnetTable []byte

// thesaurus knows which of WordNet's sets of synonyms a word belongs to.
type thesaurus struct {
	synsets   map[string][]int32
	irregular map[string][]string // geese: goose
}

// inflections are WordNet's regular endings, each with what the base form has
// in its place: for nouns, then verbs, then adjectives.
var inflections = [][2]string{
	{"s", ""}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"}, {"men", "man"}, {"ies", "y"},
	{"es", "e"}, {"es", ""}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""},
	{"er", ""}, {"est", ""}, {"er", "e"}, {"est", "e"},
}

var loadThesaurus = sync.OnceValues(func() (*thesaurus, error) {
	table, err := gzip.NewReader(bytes.NewReader(wordnetTable))
	if err != nil {
		return nil, fmt.Errorf("opening the built-in synonyms: %w", err)
	}
	t := &thesaurus{synsets: make(map[string][]int32), irregular: make(map[string][]string)}
	lines := bufio.NewScanner(table)
	for id := int32(0); lines.Scan(); id++ {
		line := lines.Text()
		if form, bases, ok := strings.Cut(line, "\t"); ok {
			t.irregular[form] = append(t.irregular[form], strings.Fields(bases)...)
			continue
		}
		for word := range strings.FieldsSeq(line) {
			t.synsets[word] = append(t.synsets[word], id)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("reading the built-in synonyms: %w", err)
	}
	return t, nil
})

// synsetsOf lists the sets that hold word or its base form.
func (t *thesaurus) synsetsOf(word string) []int32 {
	synsets := slices.Clone(t.synsets[word])
	for _, base := range t.baseForms(word) {
		synsets = append(synsets, t.synsets[base]...)
	}
	return synsets
}

func (t *thesaurus) baseForms(word string) []string {
	if bases, ok := t.irregular[word]; ok {
		return bases
	}
	if len(word) <= 2 || strings.HasSuffix(word, "ss") {
		return nil
	}
	for _, ending := range inflections {
		if root, ok := strings.CutSuffix(word, ending[0]); ok && t.synsets[root+ending[1]] != nil {
			return []string{root + ending[1]}
		}
	}
	return nil
}
