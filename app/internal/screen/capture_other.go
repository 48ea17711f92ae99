//go:build !linux && !windows

package screen

import (
	"context"
	"errors"
)

func capture(context.Context, Target, func()) (*Shot, error) {
	return nil, errors.New("capturing the screen is not supported on this system")
}

// NeedsPermission reports whether the desktop may ask the user before the first capture.
func NeedsPermission() bool { return false }
