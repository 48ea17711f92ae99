// Package win32 calls Windows' libraries and COM objects. It is empty on other systems.
//
// It is shared by Descry's own packages, and is not public API.
package win32
