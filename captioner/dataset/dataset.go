// Package dataset reads captioned pictures in the layouts that people have them in.
//
// It is shared by Descry's own packages, and is not public API.
package dataset

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Split is what a picture is for.
type Split string

// The splits. All is every picture, and no picture's own split.
const (
	Train      Split = "train"
	Validation Split = "validation"
	Test       Split = "test"
	All        Split = "all"
)

var splitNames = map[string]Split{
	"train": Train, "training": Train, "restval": Train,
	"val": Validation, "valid": Validation, "validation": Validation, "dev": Validation,
	"test": Test, "testing": Test,
}

// ParseSplit reads a split under any of its usual names.
func ParseSplit(name string) (Split, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if split, known := splitNames[name]; known {
		return split, nil
	} else if name == string(All) {
		return All, nil
	}
	return "", fmt.Errorf("there is no split %q: use train, validation, test or all", name)
}

var letters = regexp.MustCompile(`[a-z]+`)

// splitIn finds a split in a name such as captions_val2017.json or Flickr_8k.devImages.txt.
func splitIn(name string) Split {
	for _, word := range letters.FindAllString(strings.ToLower(name), -1) {
		if split, known := splitNames[strings.TrimSuffix(word, "images")]; known {
			return split
		}
	}
	return ""
}

// Example is a picture with its captions.
type Example struct {
	Path     string
	Captions []string
	// Split is empty for a picture that the set's lists leave out.
	Split Split
}

// Skipped is a picture or a caption that cannot be used.
type Skipped struct {
	Source string
	Reason error
}

// Set is the pictures that can be used, in the order of their paths.
type Set struct {
	Layout   string
	Examples []Example
	Skipped  []Skipped
	// SplitGiven is true if the files say which pictures are held out from training.
	SplitGiven bool
}

// In returns the examples of a split.
func (s *Set) In(split Split) []Example {
	return slices.DeleteFunc(slices.Clone(s.Examples), func(e Example) bool { return split != All && e.Split != split })
}

// HeldOut returns the split to score on: test, or else validation, if the files give it, and otherwise all.
func (s *Set) HeldOut() Split {
	switch {
	case !s.SplitGiven:
		return All
	case len(s.In(Test)) > 0:
		return Test
	}
	return Validation
}

// holdOut gives a set with no validation pictures a tenth of its training
// ones, up to 1,000, or up to a fifth if that is needed to make ten.
// A hash of the name picks them, so that they stay the same.
func (s *Set) holdOut() {
	if !slices.ContainsFunc(s.Examples, func(e Example) bool { return e.Split == Train }) {
		for i, example := range s.Examples {
			if example.Split == "" {
				s.Examples[i].Split = Train
			}
		}
	}
	if len(s.In(Validation)) > 0 {
		return
	}
	type candidate struct {
		order   [sha256.Size]byte
		example *Example
	}
	var training []candidate
	for i, example := range s.Examples {
		if example.Split == Train {
			training = append(training, candidate{sha256.Sum256([]byte(fold(filepath.Base(example.Path)))), &s.Examples[i]})
		}
	}
	slices.SortStableFunc(training, func(a, b candidate) int { return slices.Compare(a.order[:], b.order[:]) })
	for _, held := range training[:min(max((len(training)+8)/10, min(len(training)/5, 10)), 1000)] {
		held.example.Split = Validation
	}
}
