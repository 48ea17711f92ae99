package screen

import (
	"context"

	"descry/app/internal/display"
)

// NoteFocus returns a function that gives the focus back to the window that has it now. On Wayland the desktop does that.
func NoteFocus(ctx context.Context) (giveBack func()) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	active, _ := display.With(ctx, func(desktop *display.Connection) (display.Window, error) { // With none, the window manager chooses.
		window, _ := desktop.Active()
		return window, nil
	})
	return func() { Activate(active.ID) }
}

// Activate gives a window the focus, if it can. Only a review calls for this.
func Activate(window uint32) {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	if window != 0 {
		_, _ = display.With(ctx, func(desktop *display.Connection) (struct{}, error) { return struct{}{}, desktop.Activate(window) })
	}
}
