// Package session knows whether the user's session is locked.
package session

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"descry/app/internal/bus"
)

// Desktops say so through a screen saver of their own on the session bus, or through logind, or both.
var savers = []string{"org.freedesktop.ScreenSaver", "org.gnome.ScreenSaver", "org.mate.ScreenSaver", "org.cinnamon.ScreenSaver", "org.xfce.ScreenSaver"}

const (
	logind        = "org.freedesktop.login1"
	logindSession = logind + ".Session"
	properties    = "org.freedesktop.DBus.Properties"
)

// Locked asks each that is running. One that does not answer at once is taken to say no.
func Locked(ctx context.Context) (locked bool) {
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	if desktop, err := bus.Session(ctx); err == nil {
		for _, saver := range savers {
			path := dbus.ObjectPath("/" + strings.ReplaceAll(saver, ".", "/"))
			if desktop.Object(saver, path).CallWithContext(ctx, saver+".GetActive", dbus.FlagNoAutoStart).Store(&locked) == nil && locked {
				return true
			}
		}
	}
	machine, err := bus.System(ctx)
	return err == nil && machine.Object(logind, "/org/freedesktop/login1/session/auto").
		CallWithContext(ctx, properties+".Get", dbus.FlagNoAutoStart, logindSession, "LockedHint").Store(&locked) == nil && locked
}

// Watch calls changed each time that the session is locked or unlocked, until ctx is done.
func Watch(ctx context.Context, changed func(locked bool)) {
	var mutex sync.Mutex
	var was bool
	// A signal is only a reason to ask, since it may be about another session.
	check := func() {
		mutex.Lock()
		defer mutex.Unlock()
		if now := Locked(ctx); now != was && ctx.Err() == nil {
			was = now
			changed(now)
		}
	}
	var listening sync.WaitGroup
	listen := func(connect func(context.Context) (*dbus.Conn, error), match ...dbus.MatchOption) {
		connection, err := connect(ctx)
		if err != nil || connection.AddMatchSignalContext(ctx, match...) != nil {
			return // There is no such bus here.
		}
		signals := make(chan *dbus.Signal, 8)
		connection.Signal(signals)
		listening.Go(func() {
			for range signals {
				check()
			}
		})
	}
	listen(bus.Session, dbus.WithMatchMember("ActiveChanged"))
	listen(bus.System, dbus.WithMatchInterface(properties), dbus.WithMatchArg(0, logindSession))
	check()
	listening.Wait()
}
