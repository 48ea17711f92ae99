// Package a11y publishes a window's controls to screen readers and magnifiers, since Fyne does not.
package a11y

import (
	"image"
	"slices"
	"sync/atomic"
)

// Role is what kind of thing a node is.
type Role int

// The roles. A slider is any choice among values in a row.
const (
	Unknown Role = iota
	Window
	Panel
	Button
	CheckBox
	Slider
	Field
	Text
	Picture
	List
	Item
)

// Node is a control as it is at one moment. It is not changed once it has been published.
type Node struct {
	// ID is the same each time that the control is published.
	ID   uint64
	Role Role
	// Key is the one that reaches it from anywhere, as it is said.
	Name, Key string
	// Bounds is in pixels from the window's corner.
	Bounds   image.Rectangle
	Children []Node

	// Focused is true of a window while it is active. Checked is true of a list's selected item too.
	Hidden, Focusable, Focused, Checked bool
	// Value is a slider's, which is at Index of Count, as an item is in its list.
	Value        string
	Index, Count int

	Text  []rune
	Lines []Line
	// Caret is the index of the letter after it.
	Caret    int
	CaretBox image.Rectangle

	// These may be nil, and are called from any goroutine.
	Press, Focus func()
	MoveCaret    func(to int)
}

// Line is a row of text as it is shown.
type Line struct {
	Start  int
	Bounds image.Rectangle
}

var ids atomic.Uint64

// NewIDs reserves some IDs, and returns the first.
func NewIDs(count int) uint64 { return ids.Add(uint64(count)) - uint64(count) + 1 }

// LineAt returns the number of the line that has a letter, and where that line starts and ends.
func (n Node) LineAt(offset int) (number, start, end int) {
	if len(n.Lines) == 0 {
		return 0, 0, len(n.Text)
	}
	after, _ := slices.BinarySearchFunc(n.Lines, offset+1, func(line Line, offset int) int { return line.Start - offset })
	if number, end = max(0, after-1), len(n.Text); number+1 < len(n.Lines) {
		end = n.Lines[number+1].Start
	}
	return number, n.Lines[number].Start, end
}

// KeyStroke is a key going down or up.
type KeyStroke struct {
	// Code is the platform's for the key.
	Code                           int
	Up, Shift, Control, Alt, Super bool
}
