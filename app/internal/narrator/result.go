// Package narrator takes what the user asks for, and decides what is said
// back. All wording is here, so that the window and the terminal agree.
package narrator

import (
	"context"
	"time"

	"descry/captioner"
	"descry/captioner/picture"
)

// Kind is what a picture turned out to be.
type Kind string

// The kinds.
const (
	KindPicture Kind = "picture"
	KindBlank   Kind = "blank"
)

// Result is one picture's description, and a line of `describe --json`.
type Result struct {
	Source       string   `json:"source"`
	Kind         Kind     `json:"kind"`
	Speech       string   `json:"speech"`
	Caption      string   `json:"caption"`
	Alternatives []string `json:"alternatives,omitempty"`
	Confidence   float64  `json:"confidence"`
	Unsure       bool     `json:"unsure"`
	Width        int      `json:"width"`
	Height       int      `json:"height"`
	Model        string   `json:"model"`
	Device       string   `json:"device"`
	Milliseconds int64    `json:"ms"`

	// Scene and Found let a caller ask for more.
	Scene *captioner.Scene  `json:"-"`
	Found captioner.Caption `json:"-"`
}

// Failure is the line of `describe --json` for a picture that could not be described.
type Failure struct {
	Source string `json:"source"`
	Error  string `json:"error"`
}

// Subject is a picture to describe.
type Subject struct {
	Path    string
	Picture *picture.Picture
	// OneOfMany makes the speech start with the file's name.
	OneOfMany bool
	// Decoding is how long the picture took to open.
	Decoding time.Duration
}

// Describe runs a model on a picture, and puts what it finds into words.
func Describe(ctx context.Context, model *captioner.Captioner, subject Subject, request captioner.Request) (Result, error) {
	started := time.Now()
	result := Result{
		Source: subject.Path, Width: subject.Picture.Width, Height: subject.Picture.Height,
		Model: model.Model(), Device: model.Device(), Scene: model.Look(subject.Picture.Image),
	}
	for part, err := range result.Scene.Describe(ctx, request) {
		if err != nil {
			return Result{}, err
		}
		switch part := part.(type) {
		case captioner.Blank:
			result.Kind, result.Speech = KindBlank, blank(part.Colour)
		case captioner.Caption:
			result.Kind, result.Speech, result.Unsure = KindPicture, caption(part), part.Text == ""
			result.Caption, result.Alternatives, result.Confidence, result.Found = part.Text, part.Alternatives, part.Confidence, part
		}
	}
	if subject.OneOfMany {
		result.Speech = Name(subject.Path) + ": " + result.Speech
	}
	result.Milliseconds = (subject.Decoding + time.Since(started)).Milliseconds()
	return result, nil
}
