// Package screenreader reads other programs' accessibility trees, and knows whether a screen reader is running.
package screenreader

import (
	"errors"
	"image"
	"time"
)

// Picture is one that a program says it has.
type Picture struct {
	// Box is all of it, and Shown the part that is not scrolled out of view.
	Box, Shown image.Rectangle
	// Alt is its author's text for it.
	Alt     string
	Focused bool
}

// Layout is what a window says of itself.
type Layout struct {
	// Page is a browser's, without its tabs and toolbars. It is empty for other programs.
	Page     image.Rectangle
	Pictures []Picture
}

// ErrNotAnswering means that the program has a tree, and did not give it in time.
var ErrNotAnswering = errors.New("the program is not answering")

const (
	deadline     = 2 * time.Second
	mostPictures = 200
)
