// Package narrator takes what the user asks for, and decides what is said
// back. All wording is here, so that the window and the terminal agree.
package narrator

import (
	"image"

	"descry/captioner"
)

// Result is what is said of one picture, and a line of `--json`.
type Result struct {
	Source       string         `json:"source"`
	Kind         captioner.Kind `json:"kind"`
	Speech       string         `json:"speech"`
	Caption      string         `json:"caption"`
	Alternatives []string       `json:"alternatives,omitempty"`
	Confidence   float64        `json:"confidence"`
	Unsure       bool           `json:"unsure"`
	Text         string         `json:"text"`
	Pictures     []Figure       `json:"pictures"`
	Things       []string       `json:"things"`
	Width        int            `json:"width"`
	Height       int            `json:"height"`
	Model        string         `json:"model"`
	Device       string         `json:"device"`
	Milliseconds int64          `json:"ms"`
	// Page counts from 1 to Pages, in a file that has several.
	Page  int `json:"page,omitempty"`
	Pages int `json:"pages,omitempty"`
	// Corrected means that a caption is the user's own.
	Corrected bool `json:"corrected,omitempty"`
	// Area is where on the desktop a capture was taken.
	Area *Box `json:"area,omitempty"`

	// Found lets a caller ask where the model looked.
	Found captioner.Caption `json:"-"`
}

// Box is left, top, width and height.
type Box = [4]int

func boxOf(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

// Figure is a picture within a page.
type Figure struct {
	Box     Box    `json:"box"`
	Caption string `json:"caption"`
	// Alt is its author's text. OffScreen is "partly", "wholly" or empty.
	Alt       string `json:"alt,omitempty"`
	OffScreen string `json:"off_screen,omitempty"`
}

// Failure is the line of `describe --json` for a picture that could not be described.
type Failure struct {
	Source string `json:"source"`
	Error  string `json:"error"`
}
