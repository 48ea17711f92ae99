//go:build unix

package display

import (
	"errors"
	"image"
	"slices"

	"github.com/jezek/xgb/xproto"
)

// Overlay shows pixels above all windows, until the display is closed.
// The window manager never learns of it, so it cannot be given the focus.
func (d *Connection) Overlay(pixels *image.NRGBA, corner image.Point) error {
	window, windowErr := xproto.NewWindowId(d.Conn)
	pixmap, pixmapErr := xproto.NewPixmapId(d.Conn)
	pen, penErr := xproto.NewGcontextId(d.Conn)
	if err := errors.Join(windowErr, pixmapErr, penErr); err != nil {
		return err
	}
	depth, width, height := xproto.Setup(d.Conn).DefaultScreen(d.Conn).RootDepth, uint16(pixels.Rect.Dx()), uint16(pixels.Rect.Dy())
	xproto.CreatePixmap(d.Conn, depth, pixmap, xproto.Drawable(d.Root), width, height)
	xproto.CreateGC(d.Conn, pen, xproto.Drawable(pixmap), 0, nil)
	for y := range int(height) { // A request has a limit to its size.
		row := swapped(slices.Clone(pixels.Pix[y*pixels.Stride:][:4*int(width)]), image.Pt(int(width), 1)).Pix
		xproto.PutImage(d.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(pixmap), pen, width, 1, 0, int16(y), 0, depth, row)
	}
	corner = corner.Add(d.origin)
	xproto.CreateWindow(d.Conn, depth, window, d.Root, int16(corner.X), int16(corner.Y), width, height, 0, xproto.WindowClassInputOutput, 0,
		xproto.CwBackPixmap|xproto.CwOverrideRedirect, []uint32{uint32(pixmap), 1})
	return xproto.MapWindowChecked(d.Conn, window).Check()
}
