package screenreader

import (
	"context"
	"sync/atomic"
	"time"

	"descry/models/win32"
)

// Running returns the name of the screen reader, if one that can be spoken through is.
func Running(ctx context.Context) string {
	switch {
	case askNVDA(ctx, nvdaTest, nil):
		return "NVDA"
	case win32.User.Call("FindWindowW", "JFWUI2", nil) != 0:
		return "JAWS"
	}
	return ""
}

// Follow returns a function that says at once whether a screen reader is running, and stays right until ctx is done.
func Follow(ctx context.Context) (running func() bool) {
	var found atomic.Bool
	found.Store(Running(ctx) != "")
	go func() {
		for ctx.Err() == nil {
			time.Sleep(time.Second)
			found.Store(Running(ctx) != "")
		}
	}()
	return found.Load
}

// Present has the screen reader speak text after what it is saying, and NVDA braille it. It reports whether one took it.
func Present(ctx context.Context, text string) bool {
	if askNVDA(ctx, nvdaSpeak, wireText(text)) {
		askNVDA(ctx, nvdaBraille, wireText(text))
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	taken, _ := win32.WithCOM(ctx, func(c *win32.Chain) bool { // JAWS need not be installed.
		const interrupt = false
		return c.Invoke(c.Automate("FreedomSci.JawsApi"), "SayString", text, interrupt).Value() == true
	})
	return taken
}
