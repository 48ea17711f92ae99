// Package ocr finds the text in a picture and reads it, row by row, in reading order.
package ocr

import (
	"context"
	"image"
	"strings"
	"unicode"
)

// Cell is a run of words with no wide gap in it.
type Cell struct {
	// Text is empty for writing that could not be read.
	Text string
	// Box is on the page as it is when turned upright, and Place is in the picture.
	Box, Place image.Rectangle
	// Confidence is the mean over its letters or words, and Weakest the least, from 0 to 1.
	Confidence, Weakest float64
	// Doubts are the words with a digit that may be wrong.
	Doubts []string
	// Sideways writing runs up or down the page, as on a chart's axis.
	Sideways bool
}

// Row is cells that are read together, from left to right.
type Row []Cell

// Text joins the cells that could be read.
func (r Row) Text() string {
	var texts []string
	for _, cell := range r {
		if cell.Text != "" {
			texts = append(texts, cell.Text)
		}
	}
	return strings.Join(texts, " ")
}

// Box encloses the row, on the upright page.
func (r Row) Box() (box image.Rectangle) {
	for _, cell := range r {
		box = box.Union(cell.Box)
	}
	return box
}

// Effort is how hard to look.
type Effort int

const (
	// Study finds even small type.
	Study Effort = iota
	// Glance finds large writing, such as a sign in a photo, quickly.
	Glance
)

// glanceSide is the most pixels a side at which a glance looks for writing.
const glanceSide = 640

// Reader is one way to read.
type Reader interface {
	// Read calls found with each row, as soon as it can, and stops if that returns false.
	Read(ctx context.Context, page *image.NRGBA, effort Effort, found func(Row) bool) error
}

// ScriptError means that the writing is in a script for which no reader is installed.
type ScriptError struct{ Script string }

func (e *ScriptError) Error() string {
	return "the writing seems to be in the " + e.Script + " script, and Tesseract has no language installed for that"
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
