//go:build unix

package display

import (
	"image"
	"slices"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

func (d *Connection) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.Conn, false, uint16(len(name)), name).Reply()
	if err != nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

// property returns nothing for one that is absent, or whose window has just closed.
func (d *Connection) property(window xproto.Window, name string) []byte {
	const most = 1 << 14
	reply, err := xproto.GetProperty(d.Conn, false, window, d.atom(name), xproto.GetPropertyTypeAny, 0, most).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

func (d *Connection) numbers(window xproto.Window, name string) (numbers []uint32) {
	for value := d.property(window, name); len(value) >= 4; value = value[4:] {
		numbers = append(numbers, xgb.Get32(value))
	}
	return numbers
}

// Window reports false for one that is closed or hidden.
func (d *Connection) Window(id uint32) (Window, bool) {
	window := xproto.Window(id)
	attributes, attributesErr := xproto.GetWindowAttributes(d.Conn, window).Reply()
	size, sizeErr := xproto.GetGeometry(d.Conn, xproto.Drawable(id)).Reply()
	corner, cornerErr := xproto.TranslateCoordinates(d.Conn, window, d.Root, 0, 0).Reply()
	if attributesErr != nil || sizeErr != nil || cornerErr != nil || attributes.MapState != xproto.MapStateViewable || window == d.Root {
		return Window{}, false
	}
	names := strings.Split(strings.TrimRight(string(d.property(window, "WM_CLASS")), "\x00"), "\x00")
	return Window{id, names[len(names)-1], append(d.numbers(window, "_NET_WM_PID"), 0)[0], d.place(corner.DstX, corner.DstY, size.Width, size.Height)}, true
}

// Content returns the part of a window that is not the shadow that its program draws round it.
func (d *Connection) Content(window Window) image.Rectangle {
	if edges := d.numbers(xproto.Window(window.ID), "_GTK_FRAME_EXTENTS"); len(edges) == 4 {
		return image.Rectangle{window.Area.Min.Add(image.Pt(int(edges[0]), int(edges[2]))), window.Area.Max.Sub(image.Pt(int(edges[1]), int(edges[3])))}
	}
	return window.Area
}

// Active returns the window with the focus.
func (d *Connection) Active() (Window, bool) {
	if d.numbers(d.Root, "_NET_SUPPORTING_WM_CHECK") != nil {
		return d.Window(append(d.numbers(d.Root, "_NET_ACTIVE_WINDOW"), 0)[0])
	}
	focus, err := xproto.GetInputFocus(d.Conn).Reply() // with no window manager
	if err != nil {
		return Window{}, false
	}
	return d.Window(uint32(focus.Focus))
}

// Stack returns the windows that are showing, the top one first.
func (d *Connection) Stack() (windows []Window) {
	for _, id := range slices.Backward(d.numbers(d.Root, "_NET_CLIENT_LIST_STACKING")) {
		if window, showing := d.Window(id); showing {
			windows = append(windows, window)
		}
	}
	return windows
}

// Activate gives a window the focus.
func (d *Connection) Activate(id uint32) error {
	const byTheUser = 2 // Window managers refuse a program's own wish, to stop focus stealing.
	message := xproto.ClientMessageEvent{
		Format: 32, Window: xproto.Window(id), Type: d.atom("_NET_ACTIVE_WINDOW"), Data: xproto.ClientMessageDataUnionData32New([]uint32{byTheUser, 0, 0, 0, 0}),
	}
	return xproto.SendEventChecked(d.Conn, false, d.Root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, string(message.Bytes())).Check()
}

// Corner returns where a window is within the root window, which is how magnifiers count.
func (d *Connection) Corner(id uint32) image.Point {
	window, _ := d.Window(id)
	return window.Area.Min.Add(d.origin)
}
