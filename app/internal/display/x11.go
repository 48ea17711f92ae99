//go:build unix

package display

import (
	"fmt"
	"image"
	"io"
	"os"
	"runtime"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"
)

// Wayland reports whether this is a Wayland desktop, where an X server sees only its own clients.
func Wayland() bool {
	return os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("XDG_SESSION_TYPE") == "wayland"
}

// CanDraw reports whether the toolkit can open a window.
func CanDraw() bool { return runtime.GOOS == "darwin" || os.Getenv("DISPLAY") != "" }

// Connection is one to an X server.
type Connection struct {
	*xgb.Conn
	Root xproto.Window
	// Monitors has the primary one first.
	Monitors []image.Rectangle
	// origin is the primary monitor's corner, within the root window.
	origin image.Point
}

func init() { xgb.Logger.SetOutput(io.Discard) } // It remarks on every connection that needs no authority file.

// Open connects. The caller closes the display.
func Open() (*Connection, error) {
	connection, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNone, err)
	}
	whole := xproto.Setup(connection).DefaultScreen(connection)
	d := &Connection{Conn: connection, Root: whole.Root, Monitors: []image.Rectangle{image.Rect(0, 0, int(whole.WidthInPixels), int(whole.HeightInPixels))}}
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

func (d *Connection) place(x, y int16, width, height uint16) image.Rectangle {
	return image.Rect(0, 0, int(width), int(height)).Add(image.Pt(int(x), int(y))).Sub(d.origin)
}

// Pointer returns where the pointer is.
func (d *Connection) Pointer() (image.Point, error) {
	reply, err := xproto.QueryPointer(d.Conn, d.Root).Reply()
	if err != nil {
		return image.Point{}, err
	}
	return d.place(reply.RootX, reply.RootY, 0, 0).Min, nil
}

// Pixels returns an area that Shown gave. They come over the socket, since
// the screenshot libraries use shared memory that every user can read.
func (d *Connection) Pixels(area image.Rectangle) (*image.NRGBA, error) {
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
	return swapped(pix, area.Size()), nil
}

// Symbol returns the keysym of a key.
func (d *Connection) Symbol(code int, shifted bool) (uint32, error) {
	reply, err := xproto.GetKeyboardMapping(d.Conn, xproto.Keycode(code), 1).Reply()
	if err != nil || len(reply.Keysyms) < 2 {
		return 0, err
	}
	if shifted && reply.Keysyms[1] != 0 {
		return uint32(reply.Keysyms[1]), nil
	}
	return uint32(reply.Keysyms[0]), nil
}
