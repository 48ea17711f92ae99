package hotkey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"descry/app/internal/action"
	"descry/app/internal/bus"
	"descry/app/internal/release"
)

const shortcuts = "GlobalShortcuts"

type shortcut struct {
	ID      string
	Options bus.Options
}

// listenToPortal binds the keys again if the portal restarts, unless it lasted so briefly that this could go on for ever.
func (l Listener) listenToPortal(ctx context.Context, keys Bindings) error {
	const brief = 10 * time.Second
	for first := true; ; first = false {
		started := time.Now()
		switch err := l.holdSession(ctx, keys); {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, bus.ErrRefused):
			return ErrRefused
		case !errors.Is(err, bus.ErrPortalEnded) || !first && time.Since(started) < brief:
			return fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
}

// holdSession returns why the session ended.
func (l Listener) holdSession(ctx context.Context, keys Bindings) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	connection, err := bus.Session(ctx)
	if err != nil {
		return err
	}
	bus.Introduce(ctx, connection, release.ID) // GNOME keeps the user's choice of keys under this name.
	session, given, err := l.bind(ctx, connection, keys)
	if err != nil {
		return err
	}
	signals := make(chan *dbus.Signal, 8)
	connection.Signal(signals)
	if err := connection.AddMatchSignalContext(ctx, dbus.WithMatchSender(bus.PortalName)); err != nil {
		return err
	}
	l.Bound(outcomeOf(keys, given))
	for signal := range signals {
		switch ours := len(signal.Body) > 1 && signal.Body[0] == session; {
		case bus.PortalEnded(signal):
			return bus.ErrPortalEnded
		case signal.Name == bus.Portal+"Session.Closed" && signal.Path == session:
			return bus.ErrRefused
		case ours && signal.Name == bus.Portal+shortcuts+".ShortcutsChanged":
			var changed []shortcut
			if dbus.Store(signal.Body[1:2], &changed) == nil {
				given = append(given, changed...) // It need not list those that have stayed the same.
				l.Bound(outcomeOf(keys, given))
			}
		case ours && signal.Name == bus.Portal+shortcuts+".Activated":
			if act, err := action.Parse(fmt.Sprint(signal.Body[1])); err == nil {
				l.Pressed(act)
			}
		}
	}
	return dbus.ErrClosed
}

func (l Listener) bind(ctx context.Context, connection *dbus.Conn, keys Bindings) (session dbus.ObjectPath, given []shortcut, _ error) {
	made, err := bus.Request(ctx, connection, shortcuts+".CreateSession", bus.Options{"session_handle_token": bus.Token()})
	if err != nil {
		return "", nil, err
	}
	session = dbus.ObjectPath(fmt.Sprint(made["session_handle"].Value()))
	var wanted []shortcut
	for _, act := range action.All() {
		if key, bound := keys[act]; bound {
			name := key.Name
			if len(name) > 1 {
				name = strings.ToUpper(name)
			}
			trigger := strings.Join(key.words("CTRL", "ALT", "SHIFT", "LOGO", name), "+")
			wanted = append(wanted, shortcut{string(act), bus.Options{"description": dbus.MakeVariant(l.Purpose(act)), "preferred_trigger": dbus.MakeVariant(trigger)}})
		}
	}
	results, err := bus.Request(ctx, connection, shortcuts+".BindShortcuts", bus.Options{}, session, wanted, "")
	if list, listed := results["shortcuts"]; listed {
		err = list.Store(&given)
	}
	return session, given, err
}

// outcomeOf takes the last word on each key.
func outcomeOf(wanted Bindings, given []shortcut) Outcome {
	outcome := Outcome{Bound: map[action.Action]string{}}
	for _, one := range given {
		outcome.Bound[action.Action(one.ID)], _ = one.Options["trigger_description"].Value().(string)
	}
	maps.DeleteFunc(outcome.Bound, func(_ action.Action, name string) bool { return name == "" })
	for _, act := range action.All() {
		if _, asked := wanted[act]; asked && outcome.Bound[act] == "" {
			outcome.Taken = append(outcome.Taken, act)
		}
	}
	return outcome
}
