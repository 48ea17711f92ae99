package display

import (
	"runtime"

	"descry/models/win32"
)

// CanDraw reports whether the toolkit can open a window. It needs OpenGL 2.1, and would end the program for want of it.
func CanDraw() bool {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const toWindowWithOpenGLDoubled, versionName = 0x25, 0x1F02
	openGL := win32.Open("opengl32.dll")
	format := struct {
		size, version uint16
		flags         uint32
		_, bits       uint8
		_             [30]uint8
	}{size: 40, version: 1, flags: toWindowWithOpenGLDoubled, bits: 24}
	window := user.Call("CreateWindowExW", 0, "STATIC", nil, 0, 0, 0, 1, 1, 0, 0, 0, 0)
	defer user.Call("DestroyWindow", window)
	surface := user.Call("GetDC", window)
	defer user.Call("ReleaseDC", window, surface)
	if openGL.Load() != nil || !gdi.Is("SetPixelFormat", surface, gdi.Call("ChoosePixelFormat", surface, &format), &format) {
		return false
	}
	drawing := openGL.Call("wglCreateContext", surface)
	defer openGL.Call("wglDeleteContext", drawing)
	defer openGL.Call("wglMakeCurrent", 0, 0)
	if drawing == 0 || !openGL.Is("wglMakeCurrent", surface, drawing) {
		return false
	}
	var version [4]byte
	if named := openGL.Call("glGetString", versionName); named != 0 {
		win32.Kernel.Call("lstrcpynA", &version, named, len(version))
	}
	return string(version[:3]) >= "2.1"
}
