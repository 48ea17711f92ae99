//go:build !linux

package screen

import (
	"context"
	"errors"
)

// Capture is for Linux alone.
func Capture(context.Context, Target, func()) (*Shot, error) {
	return nil, errors.New("capturing the screen is not supported on this system")
}

// NeedsPermission reports whether the desktop may ask the user before the first capture.
func NeedsPermission() bool { return false }

// NoteFocus leaves it to the desktop to give the focus back.
func NoteFocus(context.Context) (giveBack func()) { return func() {} }

// Activate leaves it to the toolkit to take the focus.
func Activate(uint32) {}
