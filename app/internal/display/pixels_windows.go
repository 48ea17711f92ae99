package display

import (
	"errors"
	"image"
	"runtime"
	"unsafe"

	"github.com/disintegration/imaging"

	"descry/models/win32"
)

var (
	gdi      = win32.GDI
	errNoGDI = errors.New("the desktop gave no pixels")
)

// withBitmap lends the screen, and a surface whose pixels have blue first.
func withBitmap(size image.Point, use func(screen, surface uintptr, pix []byte) bool) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	header := struct {
		size          uint32
		width, height int32
		planes, bits  uint16
		_             [7]uint32
	}{size: 40, width: int32(size.X), height: -int32(size.Y), planes: 1, bits: 32}
	screen := user.Call("GetDC", 0)
	defer user.Call("ReleaseDC", 0, screen)
	surface := gdi.Call("CreateCompatibleDC", screen)
	defer gdi.Call("DeleteDC", surface)
	var first *byte
	bitmap := gdi.Call("CreateDIBSection", surface, &header, 0, &first, 0, 0)
	if bitmap == 0 {
		return errNoGDI
	}
	defer gdi.Call("DeleteObject", bitmap)
	defer gdi.Call("SelectObject", surface, gdi.Call("SelectObject", surface, bitmap))
	if !use(screen, surface, unsafe.Slice(first, 4*size.X*size.Y)) {
		return errNoGDI
	}
	return nil
}

// Pixels returns an area that Shown gave.
func (*Connection) Pixels(area image.Rectangle) (pixels *image.NRGBA, err error) {
	const copyWithLayers = 0x40CC0020
	err = withBitmap(area.Size(), func(screen, surface uintptr, pix []byte) bool {
		copied := gdi.Is("BitBlt", surface, 0, 0, area.Dx(), area.Dy(), screen, area.Min.X, area.Min.Y, copyWithLayers)
		gdi.Call("GdiFlush")
		pixels = imaging.Clone(swapped(pix, area.Size()))
		return copied
	})
	if err == nil && black(pixels) {
		if behind, err := behindCurtain(area); err == nil { // Otherwise it is said to be black, which it is.
			return behind, nil
		}
	}
	return pixels, err
}

func black(pixels *image.NRGBA) bool {
	for at, value := range pixels.Pix {
		if value != 0 && at%4 != 3 {
			return false
		}
	}
	return true
}

// Overlay shows pixels above all windows, until the connection is closed. It takes no focus and no clicks.
func (d *Connection) Overlay(pixels *image.NRGBA, corner image.Point) error {
	const topmost, tool, layered, neverActive, popUp, showInactive, opaque = 0x8, 0x80, 0x80000, 0x8000000, uint32(0x80000000), 4, 4
	shown, size := make(chan error), pixels.Rect.Size()
	go func() {
		runtime.LockOSThread()
		window := user.Call("CreateWindowExW", topmost|tool|layered|neverActive|clickThrough, "STATIC", nil, popUp, corner.X, corner.Y, size.X, size.Y, 0, 0, 0, 0)
		defer user.Call("DestroyWindow", window)
		shown <- withBitmap(size, func(screen, surface uintptr, pix []byte) bool {
			copy(pix, imaging.Clone(pixels).Pix)
			swapped(pix, size)
			defer user.Call("ShowWindow", window, showInactive)
			return user.Is("UpdateLayeredWindow", window, screen, new(win32.PointOf(corner)), new(win32.PointOf(size)), surface, new(win32.Point), 0, nil, opaque)
		})
		win32.Pump(d.open, func(win32.Message) {})
	}()
	return <-shown
}
