// Package things learns a user's pets and belongings from a few photos, finds them in others, and names them in captions.
//
// It is shared by Descry's own packages, and is not public API.
package things

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The limits.
const (
	// FewestPhotos must be taught before a thing is recognised.
	FewestPhotos = 3
	MostPhotos   = 50
	MostThings   = 200
	LongestName  = 60
)

// What can be wrong with a name. Each comes inside a *NameError.
var (
	ErrTaken   = errors.New("is already the name of a thing")
	ErrUnknown = errors.New("is not the name of any taught thing")
	ErrBadName = fmt.Errorf("cannot be a name, which needs a letter or digit, and at most %d characters on one line", LongestName)
)

// NameError says which name a fault is in.
type NameError struct {
	Name string
	Err  error
}

func (e *NameError) Error() string { return fmt.Sprintf("%q %v", e.Name, e.Err) }

func (e *NameError) Unwrap() error { return e.Err }

// Thing is a pet or a belonging. Its photos are kept only as SigLIP's vectors.
type Thing struct {
	Name string `json:"name"`
	// Noun is what a stranger would call it.
	Noun   string   `json:"noun"`
	Pet    bool     `json:"pet"`
	Photos []Vector `json:"photos"`
	// Others are what it has been mistaken for.
	Others []Vector `json:"others,omitempty"`
}

// Lacks is how many more photos it needs.
func (t Thing) Lacks() int { return max(0, FewestPhotos-len(t.Photos)) }

// Book is all that has been taught.
type Book struct {
	Format int     `json:"format"`
	Things []Thing `json:"things"`
}

// Tidy returns a name as it is stored, or why it cannot be one. It is never part of a path, so any script or mark will do.
func Tidy(name string) (string, error) {
	tidy := norm.NFC.String(strings.Join(strings.Fields(name), " "))
	if !strings.ContainsFunc(tidy, inWord) || utf8.RuneCountInString(tidy) > LongestName || !utf8.ValidString(tidy) ||
		strings.ContainsFunc(tidy, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return "", &NameError{name, ErrBadName}
	}
	return tidy, nil
}

func inWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// Find looks a thing up, in any letter case.
func (b *Book) Find(name string) (*Thing, error) {
	tidy, err := Tidy(name)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(b.Things, func(t Thing) bool { return strings.EqualFold(t.Name, tidy) }); at >= 0 {
		return &b.Things[at], nil
	}
	return nil, &NameError{tidy, ErrUnknown}
}

// Add refuses a name that is taken.
func (b *Book) Add(thing Thing) error {
	switch old, err := b.Find(thing.Name); {
	case err == nil:
		return &NameError{old.Name, ErrTaken}
	case !errors.Is(err, ErrUnknown):
		return err
	case len(b.Things) >= MostThings:
		return fmt.Errorf("at most %d things can be taught; forget one first", MostThings)
	}
	b.Things = append(b.Things, thing)
	return nil
}

// Rename gives a thing a name that no other has.
func (b *Book) Rename(name, to string) error {
	thing, err := b.Find(name)
	if err == nil {
		to, err = Tidy(to)
	}
	if err != nil {
		return err
	}
	if other, err := b.Find(to); err == nil && other != thing {
		return &NameError{other.Name, ErrTaken}
	}
	thing.Name = to
	return nil
}

// Forget removes a thing.
func (b *Book) Forget(name string) error {
	thing, err := b.Find(name)
	if err == nil {
		name = thing.Name
		b.Things = slices.DeleteFunc(b.Things, func(t Thing) bool { return t.Name == name })
	}
	return err
}
