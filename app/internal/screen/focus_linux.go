package screen

import (
	"context"

	"descry/app/internal/bus"
	"descry/app/internal/x11"
)

// NoteFocus returns a function that gives the focus back to the window that has it now. On Wayland the desktop does that.
func NoteFocus(ctx context.Context) (giveBack func()) {
	ctx, cancel := context.WithTimeout(ctx, bus.Deadline)
	defer cancel()
	active, _ := x11.With(ctx, func(display *x11.Display) (x11.Window, error) { // With none, the window manager chooses.
		window, _ := display.Active()
		return window, nil
	})
	return func() { Activate(active.ID) }
}

// Activate gives a window the focus, if it can. Only a review calls for this.
func Activate(window uint32) {
	ctx, cancel := context.WithTimeout(context.Background(), bus.Deadline)
	defer cancel()
	if window != 0 {
		_, _ = x11.With(ctx, func(display *x11.Display) (struct{}, error) { return struct{}{}, display.Activate(window) })
	}
}
