// Package display asks an X server, or Windows, about its monitors, windows and pixels.
//
// Places are physical pixels from the primary monitor's top left corner, and so may be negative.
package display

import (
	"context"
	"errors"
	"image"
)

// ErrNone means that no display could be reached.
var ErrNone = errors.New("there is no display")

// Window is a program's window that is showing.
type Window struct {
	ID      uint32
	Program string
	Process uint32
	// Area leaves out the window manager's frame.
	Area image.Rectangle
}

// With runs use on a new connection, and closes it. It returns as soon as ctx is done, even if the display is not answering.
func With[T any](ctx context.Context, use func(*Connection) (T, error)) (none T, _ error) {
	var value T
	ended := make(chan error, 1)
	go func() {
		connection, err := Open()
		if err == nil {
			value, err = use(connection)
			connection.Close()
		}
		ended <- err
	}()
	select {
	case err := <-ended:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Shown returns the smallest rectangle that holds all of an area that is on a monitor.
func (d *Connection) Shown(area image.Rectangle) (shown image.Rectangle) {
	for _, monitor := range d.Monitors {
		shown = shown.Union(monitor.Intersect(area))
	}
	return shown
}

// swapped turns pixels with blue first into opaque ones with red first, or back, in place.
func swapped(pix []byte, size image.Point) *image.NRGBA {
	for at := 0; at < len(pix); at += 4 {
		pix[at], pix[at+2], pix[at+3] = pix[at+2], pix[at], 255
	}
	return &image.NRGBA{Pix: pix, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}
