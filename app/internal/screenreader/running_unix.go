//go:build unix

package screenreader

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/godbus/dbus/v5"
	"github.com/shirou/gopsutil/v4/process"

	"descry/app/internal/bus"
)

// Running returns the name of the screen reader, if one is. It goes by who is
// listening, since the desktop's own flag may be false while one runs, and true after it has crashed.
func Running(ctx context.Context) string {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t, err := connect(ctx)
	if err != nil {
		return ""
	}
	return t.reader()
}

func (t tree) reader() string {
	ctx, cancel := context.WithTimeout(t.ctx, bus.Deadline)
	defer cancel()
	t.ctx = ctx
	asked := map[string]bool{}
	for _, listener := range ask[[]struct{ Program, Event string }](t, node{atspi + "Registry", "/org/a11y/atspi/registry"}, atspi+"Registry.GetRegisteredEvents") {
		if !asked[listener.Program] {
			asked[listener.Program] = true
			name, _ := (&process.Process{Pid: int32(t.process(listener.Program))}).Name() // It may have just ended.
			if slices.Contains([]string{"orca", "odilia", "cthulhu"}, name) {
				return name
			}
		}
	}
	return ""
}

// Follow returns a function that says at once whether a screen reader is running, and stays right until ctx is done.
func Follow(ctx context.Context) (running func() bool) {
	var found atomic.Bool
	signals := make(chan *dbus.Signal, 256)
	if t, err := connect(ctx); err == nil && t.connection.AddMatchSignalContext(ctx, dbus.WithMatchInterface(atspi+"Registry")) == nil {
		t.connection.Signal(signals)
		found.Store(t.reader() != "")
		go func() {
			for range signals {
				if len(signals) == 0 { // They come in dozens.
					found.Store(t.reader() != "") // A new connection would itself cause a signal, as it closed.
				}
			}
			found.Store(false)
		}()
	}
	return found.Load
}
