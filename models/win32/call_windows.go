package win32

import (
	"context"
	"fmt"
	"image"
	"reflect"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// Library is one of the system's own.
type Library struct{ *windows.LazyDLL }

// Open names a library, which is loaded by its first call.
func Open(name string) Library { return Library{windows.NewLazySystemDLL(name)} }

// The libraries that several packages use.
var (
	User   = Open("user32.dll")
	GDI    = Open("gdi32.dll")
	Kernel = Open("kernel32.dll")
)

// Call returns a function's result, or 0 if this Windows lacks it. An argument is a number, a pointer, a slice, text, a GUID or nil.
func (l Library) Call(name string, args ...any) uintptr {
	function := l.NewProc(name)
	if function.Find() != nil {
		return 0
	}
	return invoke(function.Addr(), args)
}

// Is calls a function that returns a BOOL.
func (l Library) Is(name string, args ...any) bool { return uint32(l.Call(name, args...)) != 0 }

// Try calls a function that returns an HRESULT.
func (l Library) Try(name string, args ...any) error {
	function := l.NewProc(name)
	if err := function.Find(); err != nil {
		return err
	}
	return check(invoke(function.Addr(), args))
}

// GUID is one as it is written, without braces.
type GUID string

// Binary panics if the GUID is misspelt.
func (g GUID) Binary() *windows.GUID {
	parsed, err := windows.GUIDFromString("{" + string(g) + "}")
	if err != nil {
		panic(err)
	}
	return &parsed
}

// Failure is an HRESULT.
type Failure uint32

func (f Failure) Error() string { return fmt.Sprintf("Windows gave the error %08X", uint32(f)) }

func check(result uintptr) error {
	if int32(result) < 0 {
		return Failure(result)
	}
	return nil
}

// Wide returns text as Windows takes it, with its final zero.
func Wide(text string) []uint16 {
	wide, _ := windows.UTF16FromString(strings.ReplaceAll(text, "\x00", " ")) // Only a zero is refused.
	return wide
}

func invoke(function uintptr, args []any) uintptr {
	words := make([]uintptr, len(args))
	for i := range args {
		switch arg := args[i].(type) {
		case string:
			args[i] = Wide(arg)
		case GUID:
			args[i] = arg.Binary()
		}
		switch value := reflect.ValueOf(args[i]); {
		case args[i] == nil:
		case value.CanInt():
			words[i] = uintptr(value.Int())
		case value.CanUint():
			words[i] = uintptr(value.Uint())
		default:
			words[i] = value.Pointer() // That keeps it off the stack, which could move.
		}
	}
	result, _, _ := syscall.SyscallN(function, words...)
	runtime.KeepAlive(args)
	return result
}

// Apart runs work on a thread of its own, which then ends. It returns as soon as ctx is done, since another program may keep the work waiting.
func Apart[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var value T
	ended := make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		var err error
		value, err = work()
		ended <- err
	}()
	select {
	case err := <-ended:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Rect is a RECT.
type Rect struct{ Left, Top, Right, Bottom int32 }

// Rectangle converts it.
func (r Rect) Rectangle() image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

// Point is a POINT, or a SIZE.
type Point struct{ X, Y int32 }

// PointOf converts one.
func PointOf(p image.Point) Point { return Point{int32(p.X), int32(p.Y)} }

// Point converts it.
func (p Point) Point() image.Point { return image.Pt(int(p.X), int(p.Y)) }

// Packed is how one is passed by value.
func (p Point) Packed() uint64 { return uint64(uint32(p.X)) | uint64(uint32(p.Y))<<32 }

// Message is a MSG.
type Message struct {
	Window        uintptr
	Kind          uint32
	First, Second uintptr
	_             [4]uint32
}

// MakeQueue gives this thread a queue for messages, which it lacks until it asks for one.
func MakeQueue() { User.Call("PeekMessageW", new(Message), 0, 0, 0, 0) }

// Pump handles this thread's messages until ctx is done. The caller has locked the thread.
func Pump(ctx context.Context, seen func(Message)) {
	const quit = 0x12
	var message Message
	MakeQueue()
	thread := windows.GetCurrentThreadId()
	defer context.AfterFunc(ctx, func() { User.Call("PostThreadMessageW", thread, quit, 0, 0) })()
	for int32(User.Call("GetMessageW", &message, 0, 0, 0)) > 0 {
		seen(message)
		User.Call("DispatchMessageW", &message)
	}
}
