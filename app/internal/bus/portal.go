package bus

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// Where the portal is.
const (
	PortalName = "org.freedesktop.portal.Desktop"
	PortalPath = "/org/freedesktop/portal/desktop"
	// Portal starts the name of each of its interfaces.
	Portal = "org.freedesktop.portal."
)

// How a request of the portal can fail, apart from its context.
var (
	ErrNoPortal    = errors.New("the desktop has no portal for this")
	ErrRefused     = errors.New("the desktop refused")
	ErrPortalEnded = errors.New("the desktop's portal ended before it had answered")
)

// starting is how long a call may take, since the bus may have to start the portal.
const starting = 10 * time.Second

// Options are those of a request, or its results.
type Options = map[string]dbus.Variant

// Token returns a name for a request or a session. The portal confuses two that share one.
func Token() dbus.Variant { return dbus.MakeVariant("descry" + rand.Text()) }

// Request calls a method of the portal, with the options after the other arguments, and waits for its results.
// The portal may first ask the user. It closes that dialog if the connection ends.
func Request(ctx context.Context, connection *dbus.Conn, method string, options Options, arguments ...any) (results Options, err error) {
	signals := make(chan *dbus.Signal, 8)
	connection.Signal(signals)
	defer connection.RemoveSignal(signals)
	options["handle_token"] = Token()

	calling, cancel := context.WithTimeout(ctx, starting)
	defer cancel()
	var handle dbus.ObjectPath
	err = errors.Join(connection.AddMatchSignalContext(calling, dbus.WithMatchInterface(Portal+"Request")),
		connection.AddMatchSignalContext(calling, dbus.WithMatchMember(ownerChanged), dbus.WithMatchArg(0, PortalName)))
	if err == nil {
		err = connection.Object(PortalName, PortalPath).CallWithContext(calling, Portal+method, 0, append(arguments, options)...).Store(&handle)
	}
	if refusal, answered := errors.AsType[dbus.Error](err); answered && strings.HasSuffix(refusal.Name, "NotAllowed") {
		return nil, ErrRefused
	} else if answered {
		return nil, fmt.Errorf("%w: %w", ErrNoPortal, err)
	} else if err != nil {
		return nil, errors.Join(calling.Err(), err)
	}
	for signal := range signals { // It is closed with the connection.
		if PortalEnded(signal) {
			return nil, ErrPortalEnded
		} else if signal.Path == handle {
			var status uint32
			if err := dbus.Store(signal.Body, &status, &results); err != nil || status == 0 {
				return results, err
			}
			return nil, ErrRefused
		}
	}
	return nil, errors.Join(ctx.Err(), dbus.ErrClosed)
}

const ownerChanged = "NameOwnerChanged"

// PortalEnded reports whether a signal says so. Its requests and sessions end with it, and get no word of their own.
// A connection hears this once it has made a Request.
func PortalEnded(signal *dbus.Signal) bool {
	return signal.Name == "org.freedesktop.DBus."+ownerChanged && len(signal.Body) == 3 && signal.Body[0] == PortalName && signal.Body[1] != ""
}

// Introduce tells the portal whose connection this is, and must come before any Request. It would otherwise go by
// what started us, such as a terminal. Older portals have no such call, and one that finds no desktop entry refuses it.
func Introduce(ctx context.Context, connection *dbus.Conn, id string) {
	ctx, cancel := context.WithTimeout(ctx, starting)
	defer cancel()
	connection.Object(PortalName, PortalPath).CallWithContext(ctx, "org.freedesktop.host.portal.Registry.Register", 0, id, Options{})
}
