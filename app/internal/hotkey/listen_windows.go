package hotkey

import (
	"context"
	"runtime"
	"strconv"
	"strings"

	"descry/app/internal/action"
	"descry/models/win32"
)

// Listen holds the keys until ctx is done. It has let go of them when it returns.
func (l Listener) Listen(ctx context.Context, keys Bindings) error {
	runtime.LockOSThread() // The keys belong to the thread that asked for them.
	defer runtime.UnlockOSThread()
	win32.MakeQueue()
	const noRepeat, hotKeyMessage = 0x4000, 0x312
	actions, outcome := action.All(), Outcome{Bound: map[action.Action]string{}}
	for id, act := range actions {
		if key, wanted := keys[act]; !wanted {
			continue
		} else if win32.User.Is("RegisterHotKey", 0, id, key.mask(2, 1, 4, 8)|noRepeat, virtualKey(key.Name)) {
			outcome.Bound[act] = key.String()
			defer win32.User.Call("UnregisterHotKey", 0, id)
		} else {
			outcome.Taken = append(outcome.Taken, act)
		}
	}
	l.Bound(outcome)
	win32.Pump(ctx, func(message win32.Message) {
		if message.Kind == hotKeyMessage && message.First < uintptr(len(actions)) {
			l.Pressed(actions[message.First])
		}
	})
	return nil
}

// virtualKey follows the letter on other layouts, as Windows' own shortcuts do.
func virtualKey(name string) int {
	const beforeF1 = 0x6F
	if number, err := strconv.Atoi(name[1:]); err == nil {
		return beforeF1 + number
	}
	return int(strings.ToUpper(name)[0])
}
