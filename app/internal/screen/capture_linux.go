package screen

import (
	"context"
	"errors"
	"image"

	"descry/app/internal/session"
	"descry/app/internal/x11"
)

// Capture takes a shot, within a deadline. It calls asking if the desktop seems to be asking the user for permission.
func Capture(ctx context.Context, target Target, asking func()) (shot *Shot, err error) {
	switch {
	case session.Locked(ctx):
		return nil, ErrLocked
	case target.Kind == Clipboard:
		return paste(ctx)
	case x11.Wayland():
		shot, err = captureWayland(ctx, target, asking)
	default:
		shot, err = captureX11(ctx, target)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = ErrNotAnswering
	}
	return shot, err
}

// NeedsPermission reports whether the desktop may ask the user before the first capture.
func NeedsPermission() bool { return x11.Wayland() }

// everywhere is larger than any desktop.
var everywhere = image.Rect(-1<<20, -1<<20, 1<<20, 1<<20)
