package captioner

import (
	"image"
	"image/color"

	"descry/captioner/internal/appearance"
	"descry/captioner/internal/page"
	"descry/captioner/internal/sorter"
)

// Kind is what a picture turns out to be.
type Kind string

// The kinds.
const (
	KindPicture Kind = "picture"
	// KindText is a document or an interface.
	KindText Kind = "text"
	// KindMixed is text around pictures.
	KindMixed Kind = "mixed"
	KindBlank Kind = "blank"
)

// Part is a piece of what a Scene says. Later versions may add others, so ignore those that you do not know.
type Part interface{ part() }

// Blank is a picture with nothing in it. It is not captioned, since a model would invent something.
type Blank struct {
	// Colour is the mean.
	Colour color.NRGBA
	// Uneven means that it has shading or specks, and Noisy that it is static.
	Uneven, Noisy bool
}

// Flaw is why a photo is hard to make out.
type Flaw appearance.Flaw

// The flaws.
const (
	TooDark   = Flaw(appearance.Dark)
	WashedOut = Flaw(appearance.WashedOut)
	Blurred   = Flaw(appearance.Blurred)
)

// Caption is a sentence about a picture.
type Caption struct {
	// Text is empty if there is nothing that can be said.
	Text string
	// Confidence is from 0 to 1. It ranks captions, and is not itself the chance of being right.
	Confidence float64
	// Unsure means that the listener should be warned.
	Unsure bool
	// Unsorted means that the sorter is missing, so that this may be a caption of text.
	Unsorted bool
	// Alternatives are the next likeliest captions, best first.
	Alternatives []string

	tokens []int
}

// Detail is one more sentence about a picture.
type Detail struct{ Text string }

// Figure is a picture within a page.
type Figure struct {
	// Box is in the pixels of the image that was looked at.
	Box     image.Rectangle
	Caption Caption
}

// Stretch is one part of a long picture. Number counts from 1 to Of, from the left or the top.
type Stretch struct {
	Figure
	Number, Of int
}

// Line is a row of text, as it was read.
type Line struct {
	// Text has a tab between the cells of a row.
	Text string
	// Doubts are the words with a digit that may be wrong.
	Doubts []string
	// Wraps means that its sentence seems to go on in the next line.
	Wraps bool
}

// Writing is the words in a photo, such as those of a sign.
type Writing struct{ Lines []Line }

// Genre is a kind of text, such as "receipt" or "web page". It is empty if none stands out.
type Genre string

// Document is the gist of text.
type Document struct {
	Genre Genre
	// Any may be absent. TopLine is a window's, and Total a receipt's.
	TopLine, Title, Opening, Total []Line
	// Lines is how many there are in all. Whole means that Opening has them all.
	Lines int
	Whole bool
	// Chart is nil for all but charts. It has their writing, and none of their values.
	Chart *Chart
}

// Chart is the writing on a chart.
type Chart = page.Chart

// Axis is the writing along one side of a chart.
type Axis = page.Axis

// Gaps is what reading missed.
type Gaps struct {
	// Unread counts the pieces of writing that could not be made out.
	Unread      int
	Handwritten bool
	// CutOff has each side at which text runs off the picture: left, right, top or bottom.
	CutOff []string
	// Err is why nothing could be read, if that is so.
	Err error
}

func (Blank) part()    {}
func (Flaw) part()     {}
func (Caption) part()  {}
func (Detail) part()   {}
func (Figure) part()   {}
func (Line) part()     {}
func (Writing) part()  {}
func (Document) part() {}
func (Gaps) part()     {}

func isChart(genre sorter.Genre) bool {
	return genre == sorter.LineChart || genre == sorter.BarChart || genre == sorter.PieChart || genre == sorter.ScatterPlot
}
