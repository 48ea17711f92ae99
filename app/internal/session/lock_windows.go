// Package session knows whether the user's session is locked.
package session

import (
	"context"
	"time"

	"golang.org/x/sys/windows"

	"descry/models/win32"
)

// Locked is true on the lock screen, and while a secure prompt has the keyboard.
func Locked(context.Context) bool {
	const currentSession, sessionInfoEx, stateLocked, readObjects = ^uint32(0), 25, 0, 1
	// This is the start of WTSINFOEXW.
	var info *struct {
		_     [4]uint32
		flags int32
	}
	sessions := win32.Open("wtsapi32.dll")
	if sessions.Is("WTSQuerySessionInformationW", 0, currentSession, sessionInfoEx, &info, new(uint32)) && info != nil {
		defer sessions.Call("WTSFreeMemory", info)
		if info.flags == stateLocked {
			return true
		}
	}
	desktop, _, err := win32.User.NewProc("OpenInputDesktop").Call(0, 0, readObjects)
	defer win32.User.Call("CloseDesktop", desktop)
	return desktop == 0 && err == windows.ERROR_ACCESS_DENIED //nolint:errorlint // It is always an Errno.
}

// Watch calls changed each time that the session is locked or unlocked, until ctx is done.
func Watch(ctx context.Context, changed func(locked bool)) {
	for was := false; ctx.Err() == nil; {
		if Locked(ctx) != was {
			was = !was
			changed(was)
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}
