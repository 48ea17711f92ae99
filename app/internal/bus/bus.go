// Package bus opens D-Bus connections that end with a context, and makes requests of the desktop portal.
package bus

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"
)

// Deadline is how long another program has to answer what needs no thought.
const Deadline = 3 * time.Second

// Session connects to the desktop's bus. It never starts one.
func Session(ctx context.Context) (*dbus.Conn, error) {
	return greet(dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx)))
}

// System connects to the machine's bus.
func System(ctx context.Context) (*dbus.Conn, error) {
	return greet(dbus.SystemBusPrivate(dbus.WithContext(ctx)))
}

// Accessibility connects to AT-SPI's bus.
func Accessibility(ctx context.Context) (*dbus.Conn, error) {
	asking, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	session, err := Session(asking)
	if err != nil {
		return nil, err
	}
	var address string
	if err := session.Object("org.a11y.Bus", "/org/a11y/bus").CallWithContext(asking, "org.a11y.Bus.GetAddress", 0).Store(&address); err != nil {
		return nil, err
	}
	return greet(dbus.Dial(address, dbus.WithContext(ctx)))
}

func greet(connection *dbus.Conn, err error) (*dbus.Conn, error) {
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(Deadline, func() { _ = connection.Close() }).Stop() // The greeting then fails.
	if err = connection.Auth(nil); err == nil {
		err = connection.Hello()
	}
	return connection, err
}
