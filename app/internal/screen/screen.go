// Package screen captures what a key asks about. A capture never moves the focus, and keeps nothing on disk.
package screen

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"descry/app/internal/screenreader"
	"descry/app/internal/session"
	"descry/captioner/picture"
)

// Kind is a sort of target.
type Kind string

// The kinds.
const (
	Window    Kind = "window"
	Whole     Kind = "screen"
	Pointer   Kind = "pointer"
	Focus     Kind = "focus"
	Clipboard Kind = "clipboard"
	Rectangle Kind = "rectangle"
)

// Target is what to capture.
type Target struct {
	Kind Kind
	// Area is a Rectangle's, in physical pixels from the primary monitor's top left corner.
	Area image.Rectangle
	// window, if set, is captured in place of the active one.
	window uint32
	// pixelsOnly spares the program from being asked for its pictures.
	pixelsOnly bool
}

// ParseTarget reads the name of a kind, or X,Y,W,H.
func ParseTarget(text string) (Target, error) {
	if kind := Kind(strings.ToLower(text)); slices.Contains([]Kind{Window, Whole, Pointer, Focus, Clipboard}, kind) {
		return Target{Kind: kind}, nil
	}
	var n []int
	fields := strings.Split(text, ",")
	for _, field := range fields {
		if number, err := strconv.Atoi(strings.TrimSpace(field)); err == nil && -picture.MaxSide <= number && number <= picture.MaxSide {
			n = append(n, number)
		}
	}
	if len(fields) != 4 || len(n) != 4 || n[2] <= 0 || n[3] <= 0 {
		return Target{}, fmt.Errorf("there is no target %q: use window, screen, pointer, focus, clipboard, or X,Y,W,H in pixels, with a width and height from 1 to %d", text, picture.MaxSide)
	}
	return Target{Kind: Rectangle, Area: image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3])}, nil
}

// Shot is a capture.
type Shot struct {
	// Kind is what was taken, which is the whole screen where the target's place is unknown.
	Kind Kind
	// Program is the name of the window's, and Monitors is how many the whole screen has.
	Program  string
	Monitors int

	// A shot has Pixels, or else the clipboard's Encoded picture, or the Paths of copied files.
	Pixels  *image.NRGBA
	Encoded []byte
	Paths   []string

	// Area is where the pixels were. Clipped means that part of the target is off screen.
	Area    image.Rectangle
	Clipped bool
	// The layout, and Aim, which is the pointer, count from the pixels' corner.
	screenreader.Layout
	Aim image.Point
	// Unanswered means that the program did not answer in time.
	Unanswered bool

	window uint32
}

// deadline is how long another program gets to answer.
const deadline = 3 * time.Second

// Capture takes a shot, within a deadline. It calls asking if the desktop seems to be asking the user for permission.
func Capture(ctx context.Context, target Target, asking func()) (*Shot, error) {
	if session.Locked(ctx) {
		return nil, ErrLocked
	}
	shot, err := capture(ctx, target, asking)
	if errors.Is(err, context.DeadlineExceeded) {
		err = ErrNotAnswering
	}
	return shot, err
}

// Why there may be nothing to capture.
var (
	ErrNoScreen      = errors.New("there is no screen to capture")
	ErrNoWindow      = errors.New("no window is in front")
	ErrOffScreen     = errors.New("the target is off screen")
	ErrClosed        = errors.New("the window is closed or hidden")
	ErrCovered       = errors.New("the window is covered")
	ErrLocked        = errors.New("the session is locked")
	ErrEmpty         = errors.New("the clipboard is empty")
	ErrNoPicture     = errors.New("the clipboard has no picture")
	ErrRefused       = errors.New("permission was refused")
	ErrNoPortal      = errors.New("the desktop has no screenshot portal")
	ErrNotAnswering  = errors.New("the desktop is not answering")
	ErrOwnerIsSilent = errors.New("the clipboard's owner is not answering")
)
