package picture

import "fmt"

// Cause is why a file cannot be shown.
type Cause string

// The causes.
const (
	Empty         Cause = "empty"
	NotAFile      Cause = "not an ordinary file"
	NotAPicture   Cause = "not a picture"
	OtherFormat   Cause = "a format that cannot be opened"
	RareVariant   Cause = "a rare variant of its format"
	Damaged       Cause = "cut off or damaged"
	TooManyBytes  Cause = "too many bytes"
	TooManyPixels Cause = "too many pixels"
	TooManyPages  Cause = "too many pages"
	NoSuchPage    Cause = "no such page"
	Locked        Cause = "locked with a password"
	TooSlow       Cause = "too slow to draw"
	NoProgram     Cause = "the program that draws it is not installed"
)

// Error is a fault in a file's content.
type Error struct {
	Cause Cause
	// Format is the format's usual name, if it is known.
	Format string
	// Width and Height are what the header claims, for TooManyPixels.
	Width, Height int
	// Pages is how many there are, for NoSuchPage.
	Pages int
}

func (e *Error) Error() string {
	if e.Format == "" {
		return string(e.Cause)
	}
	return fmt.Sprintf("%s (%s)", e.Cause, e.Format)
}
