package screen

import "context"

func capture(ctx context.Context, target Target, _ func()) (*Shot, error) {
	if target.Kind == Clipboard {
		return paste(ctx)
	}
	return captureDisplay(ctx, target)
}

// NeedsPermission reports whether the desktop may ask the user before the first capture.
func NeedsPermission() bool { return false }
