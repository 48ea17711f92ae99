// Package x11 asks an X server about its monitors, windows and pixels.
package x11

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"
)

// ErrNoDisplay means that no X server could be reached.
var ErrNoDisplay = errors.New("there is no display")

// Wayland reports whether this is a Wayland desktop, where an X server sees only its own clients.
func Wayland() bool {
	return os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("XDG_SESSION_TYPE") == "wayland"
}

// Display is a connection. Its places are physical pixels from the primary monitor's top left corner, and so may be negative.
type Display struct {
	*xgb.Conn
	Root xproto.Window
	// Monitors has the primary one first.
	Monitors []image.Rectangle
	// origin is the primary monitor's corner, within the root window.
	origin image.Point
}

func init() { xgb.Logger.SetOutput(io.Discard) } // It remarks on every connection that needs no authority file.

// With runs use on a new connection, and closes it. It returns as soon as ctx is done, even if the server is not answering.
func With[T any](ctx context.Context, use func(*Display) (T, error)) (none T, _ error) {
	type outcome struct {
		value T
		err   error
	}
	ended := make(chan outcome, 1)
	go func() {
		var result outcome
		display, err := Open()
		if result.err = err; err == nil {
			result.value, result.err = use(display)
			display.Close()
		}
		ended <- result
	}()
	select {
	case result := <-ended:
		return result.value, result.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Open connects. The caller closes the display.
func Open() (*Display, error) {
	connection, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoDisplay, err)
	}
	whole := xproto.Setup(connection).DefaultScreen(connection)
	d := &Display{Conn: connection, Root: whole.Root, Monitors: []image.Rectangle{image.Rect(0, 0, int(whole.WidthInPixels), int(whole.HeightInPixels))}}
	if xinerama.Init(connection) != nil {
		return d, nil
	}
	if reply, err := xinerama.QueryScreens(connection).Reply(); err == nil && len(reply.ScreenInfo) > 0 {
		d.Monitors, d.origin = nil, image.Pt(int(reply.ScreenInfo[0].XOrg), int(reply.ScreenInfo[0].YOrg))
		for _, monitor := range reply.ScreenInfo {
			d.Monitors = append(d.Monitors, d.place(monitor.XOrg, monitor.YOrg, monitor.Width, monitor.Height))
		}
	}
	return d, nil
}

func (d *Display) place(x, y int16, width, height uint16) image.Rectangle {
	return image.Rect(0, 0, int(width), int(height)).Add(image.Pt(int(x), int(y))).Sub(d.origin)
}

// Shown returns the smallest rectangle that holds all of an area that is on a monitor.
func (d *Display) Shown(area image.Rectangle) (shown image.Rectangle) {
	for _, monitor := range d.Monitors {
		shown = shown.Union(monitor.Intersect(area))
	}
	return shown
}

// Pointer returns where the pointer is.
func (d *Display) Pointer() (image.Point, error) {
	reply, err := xproto.QueryPointer(d.Conn, d.Root).Reply()
	if err != nil {
		return image.Point{}, err
	}
	return d.place(reply.RootX, reply.RootY, 0, 0).Min, nil
}

// Pixels returns an area that Shown gave. They come over the socket, since
// the screenshot libraries use shared memory that every user can read.
func (d *Display) Pixels(area image.Rectangle) (*image.NRGBA, error) {
	corner := area.Min.Add(d.origin)
	reply, err := xproto.GetImage(d.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(d.Root),
		int16(corner.X), int16(corner.Y), uint16(area.Dx()), uint16(area.Dy()), ^uint32(0)).Reply()
	if err != nil {
		return nil, err
	}
	pix := reply.Data
	if reply.Depth != 24 && reply.Depth != 32 || len(pix) != 4*area.Dx()*area.Dy() {
		return nil, fmt.Errorf("the display has %d-bit colour, and only 24-bit can be captured", reply.Depth)
	}
	for at := 0; at < len(pix); at += 4 {
		pix[at], pix[at+2], pix[at+3] = pix[at+2], pix[at], 255
	}
	return &image.NRGBA{Pix: pix, Stride: 4 * area.Dx(), Rect: image.Rectangle{Max: area.Size()}}, nil
}

// Symbol returns the keysym of a key.
func (d *Display) Symbol(code int, shifted bool) (uint32, error) {
	reply, err := xproto.GetKeyboardMapping(d.Conn, xproto.Keycode(code), 1).Reply()
	if err != nil || len(reply.Keysyms) < 2 {
		return 0, err
	}
	if shifted && reply.Keysyms[1] != 0 {
		return uint32(reply.Keysyms[1]), nil
	}
	return uint32(reply.Keysyms[0]), nil
}
