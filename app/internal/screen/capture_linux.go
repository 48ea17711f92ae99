package screen

import (
	"context"

	"descry/app/internal/display"
)

func capture(ctx context.Context, target Target, asking func()) (*Shot, error) {
	switch {
	case target.Kind == Clipboard:
		return paste(ctx)
	case display.Wayland():
		return captureWayland(ctx, target, asking)
	}
	return captureDisplay(ctx, target)
}

// NeedsPermission reports whether the desktop may ask the user before the first capture.
func NeedsPermission() bool { return display.Wayland() }
