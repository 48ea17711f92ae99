package screen

import (
	"context"
	"errors"
	"image"
	"slices"

	"descry/app/internal/bus"
	"descry/app/internal/screenreader"
	"descry/app/internal/x11"
)

func captureX11(ctx context.Context, target Target) (*Shot, error) {
	type taken struct {
		*Shot
		window x11.Window
	}
	soon, cancel := context.WithTimeout(ctx, 2*bus.Deadline)
	defer cancel()
	took, err := x11.With(soon, func(display *x11.Display) (took taken, err error) {
		shot, area := &Shot{Kind: target.Kind, Monitors: len(display.Monitors)}, target.Area
		if took.window, shot.Aim, err = windowOf(display, target); err != nil {
			return took, err
		}
		if took.window.ID != 0 {
			area, shot.Program, shot.window = display.Content(took.window), took.window.Program, took.window.ID
		} else if target.Kind != Rectangle {
			area, shot.Kind = display.Shown(everywhere), Whole
		}
		if shot.Area = display.Shown(area); shot.Area.Empty() {
			return took, ErrOffScreen
		}
		const unnoticed = 12 // pixels
		shot.Clipped, shot.Aim = !area.In(shot.Area.Inset(-unnoticed)), shot.Aim.Sub(shot.Area.Min)
		shot.Pixels, err = display.Pixels(shot.Area)
		return taken{shot, took.window}, err
	})
	if errors.Is(err, x11.ErrNoDisplay) {
		return nil, ErrNoScreen
	}
	if err != nil || took.window.Process == 0 || target.pixelsOnly {
		return took.Shot, err
	}
	took.Layout, err = screenreader.Survey(ctx, took.window.Process, took.window.Area.Sub(took.Area.Min), target.Kind == Focus)
	for i := range took.Pictures {
		took.Pictures[i].Shown = took.Pictures[i].Shown.Intersect(took.Pixels.Rect)
	}
	took.Page, took.Unanswered = took.Page.Intersect(took.Pixels.Rect), err != nil
	return took.Shot, ctx.Err()
}

// windowOf returns the window that a target means, if it means one, and the pointer if that chose it.
func windowOf(display *x11.Display, target Target) (window x11.Window, pointer image.Point, err error) {
	switch {
	case target.window != 0:
		stack := display.Stack()
		at := slices.IndexFunc(stack, func(w x11.Window) bool { return w.ID == target.window })
		if at < 0 {
			return window, pointer, ErrClosed
		}
		if window = stack[at]; slices.ContainsFunc(stack[:at], func(above x11.Window) bool {
			hidden := display.Content(above).Intersect(window.Area)
			return 10*hidden.Dx()*hidden.Dy() > window.Area.Dx()*window.Area.Dy()
		}) {
			err = ErrCovered
		}
	case target.Kind == Pointer:
		pointer, err = display.Pointer()
		stack := display.Stack()
		if at := slices.IndexFunc(stack, func(w x11.Window) bool { return pointer.In(display.Content(w)) }); at >= 0 {
			window = stack[at]
		}
	case target.Kind == Window || target.Kind == Focus:
		var found bool
		if window, found = display.Active(); !found {
			err = ErrNoWindow
		}
	}
	return window, pointer, err
}
