//go:build linux || windows

package screen

import (
	"context"
	"errors"
	"image"
	"slices"

	"descry/app/internal/display"
	"descry/app/internal/screenreader"
)

// everywhere is larger than any desktop.
var everywhere = image.Rect(-1<<20, -1<<20, 1<<20, 1<<20)

func captureDisplay(ctx context.Context, target Target) (*Shot, error) {
	type taken struct {
		*Shot
		window display.Window
	}
	soon, cancel := context.WithTimeout(ctx, 2*deadline)
	defer cancel()
	took, err := display.With(soon, func(desktop *display.Connection) (took taken, err error) {
		shot, area := &Shot{Kind: target.Kind, Monitors: len(desktop.Monitors)}, target.Area
		if took.window, shot.Aim, err = windowOf(desktop, target); err != nil {
			return took, err
		}
		if took.window.ID != 0 {
			area, shot.Program, shot.window = desktop.Content(took.window), took.window.Program, took.window.ID
		} else if target.Kind != Rectangle {
			area, shot.Kind = desktop.Shown(everywhere), Whole
		}
		if shot.Area = desktop.Shown(area); shot.Area.Empty() {
			return took, ErrOffScreen
		}
		const unnoticed = 12 // pixels
		shot.Clipped, shot.Aim = !area.In(shot.Area.Inset(-unnoticed)), shot.Aim.Sub(shot.Area.Min)
		shot.Pixels, err = desktop.Pixels(shot.Area)
		return taken{shot, took.window}, err
	})
	if errors.Is(err, display.ErrNone) {
		return nil, ErrNoScreen
	}
	if err != nil || took.window.Process == 0 || target.pixelsOnly {
		return took.Shot, err
	}
	took.Layout, err = screenreader.Survey(ctx, took.window, took.Area.Min, target.Kind == Focus)
	for i := range took.Pictures {
		took.Pictures[i].Shown = took.Pictures[i].Shown.Intersect(took.Pixels.Rect)
	}
	took.Page, took.Unanswered = took.Page.Intersect(took.Pixels.Rect), err != nil
	return took.Shot, ctx.Err()
}

// windowOf returns the window that a target means, if it means one, and the pointer if that chose it.
func windowOf(desktop *display.Connection, target Target) (window display.Window, pointer image.Point, err error) {
	switch {
	case target.window != 0:
		stack := desktop.Stack()
		at := slices.IndexFunc(stack, func(w display.Window) bool { return w.ID == target.window })
		if at < 0 {
			return window, pointer, ErrClosed
		}
		if window = stack[at]; slices.ContainsFunc(stack[:at], func(above display.Window) bool {
			hidden := desktop.Content(above).Intersect(window.Area)
			return 10*hidden.Dx()*hidden.Dy() > window.Area.Dx()*window.Area.Dy()
		}) {
			err = ErrCovered
		}
	case target.Kind == Pointer:
		pointer, err = desktop.Pointer()
		stack := desktop.Stack()
		if at := slices.IndexFunc(stack, func(w display.Window) bool { return pointer.In(desktop.Content(w)) }); at >= 0 {
			window = stack[at]
		}
	case target.Kind == Window || target.Kind == Focus:
		var found bool
		if window, found = desktop.Active(); !found {
			err = ErrNoWindow
		}
	}
	return window, pointer, err
}
