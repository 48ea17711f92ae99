package display

import (
	"context"
	"errors"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"

	"descry/models/win32"
)

var user = win32.User

// Without this, Windows would give scaled places and blurred pixels for a dense monitor.
func init() {
	const perMonitorV2 = -4
	user.Call("SetProcessDpiAwarenessContext", perMonitorV2)
}

// Connection is the desktop.
type Connection struct {
	// Monitors has the primary one first.
	Monitors []image.Rectangle

	open  context.Context
	close context.CancelFunc
}

// collected is what an enumeration has given so far. A callback is never freed, so there is one for all.
var collected struct {
	sync.Mutex
	handles []uintptr
}

var collect = windows.NewCallback(func(handle uintptr) uintptr {
	collected.handles = append(collected.handles, handle)
	return 1
})

func enumerate(function string, args ...any) []uintptr {
	collected.Lock()
	defer collected.Unlock()
	collected.handles = nil
	user.Call(function, append(args, collect, 0)...)
	return collected.handles
}

func monitors() map[uintptr]image.Rectangle {
	areas := map[uintptr]image.Rectangle{}
	for _, monitor := range enumerate("EnumDisplayMonitors", 0, nil) {
		var info struct {
			size uint32
			area win32.Rect
			_    [5]uint32
		}
		if info.size = uint32(unsafe.Sizeof(info)); user.Is("GetMonitorInfoW", monitor, &info) {
			areas[monitor] = info.area.Rectangle()
		}
	}
	return areas
}

// Open returns one that the caller closes.
func Open() (*Connection, error) {
	d := &Connection{}
	for _, area := range monitors() {
		if area.Min == (image.Point{}) {
			d.Monitors = slices.Insert(d.Monitors, 0, area)
		} else {
			d.Monitors = append(d.Monitors, area)
		}
	}
	if d.Monitors == nil {
		return nil, ErrNone
	}
	d.open, d.close = context.WithCancel(context.Background())
	return d, nil
}

// Close takes away any overlay.
func (d *Connection) Close() { d.close() }

// Pointer returns where the pointer is.
func (*Connection) Pointer() (image.Point, error) {
	var at win32.Point
	if !user.Is("GetCursorPos", &at) {
		return image.Point{}, errors.New("the pointer cannot be found")
	}
	return at.Point(), nil
}

// Window reports false for one that is closed or hidden, or on another virtual desktop.
func (d *Connection) Window(id uint32) (Window, bool) {
	var client win32.Rect
	var cloaked uint32
	_ = windows.DwmGetWindowAttribute(windows.HWND(id), windows.DWMWA_CLOAKED, unsafe.Pointer(&cloaked), 4) // It then stays zero.
	if cloaked != 0 || !user.Is("IsWindowVisible", id) || user.Is("IsIconic", id) || !user.Is("GetClientRect", id, &client) || client.Rectangle().Empty() {
		return Window{}, false
	}
	window := Window{ID: id, Area: client.Rectangle().Add(d.Corner(id))}
	user.Call("GetWindowThreadProcessId", id, &window.Process)
	program, _ := (&process.Process{Pid: int32(window.Process)}).Name() // It may be protected.
	window.Program = strings.TrimSuffix(program, filepath.Ext(program))
	return window, true
}

// Content returns the part of a window that is not its shadow, which here is all of it.
func (*Connection) Content(window Window) image.Rectangle { return window.Area }

// Active returns the window with the focus.
func (d *Connection) Active() (Window, bool) {
	return d.Window(uint32(user.Call("GetForegroundWindow")))
}

// clickThrough is the style of an overlay, such as a screen reader's highlight.
const clickThrough = 0x20

// Stack returns the windows that are showing, the top one first.
func (d *Connection) Stack() (stack []Window) {
	const extendedStyle = -20
	for _, handle := range enumerate("EnumWindows") {
		if window, showing := d.Window(uint32(handle)); showing && user.Call("GetWindowLongW", handle, extendedStyle)&clickThrough == 0 {
			stack = append(stack, window)
		}
	}
	return stack
}

// Activate gives a window the focus. Windows allows that to the program that got the last key.
func (*Connection) Activate(id uint32) error {
	if !user.Is("SetForegroundWindow", id) {
		return errors.New("the focus was refused")
	}
	return nil
}

// Corner returns where a window's content begins.
func (*Connection) Corner(id uint32) image.Point {
	var corner win32.Point
	user.Call("ClientToScreen", id, &corner)
	return corner.Point()
}
