package hotkey

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/godbus/dbus/v5"

	"descry/app/internal/action"
	"descry/app/internal/bus"
)

const shortcuts = "GlobalShortcuts"

type shortcut struct {
	ID      string
	Options bus.Options
}

func (l Listener) listenToPortal(ctx context.Context, keys Bindings) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	connection, err := bus.Session(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	session, outcome, err := l.bind(ctx, connection, keys)
	switch {
	case ctx.Err() != nil:
		return nil
	case errors.Is(err, bus.ErrRefused):
		return ErrRefused
	case err != nil:
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	signals := make(chan *dbus.Signal, 8)
	connection.Signal(signals)
	l.Bound(outcome)
	for signal := range signals {
		if signal.Name == bus.Portal+shortcuts+".Activated" && len(signal.Body) > 1 && signal.Body[0] == session {
			if act, err := action.Parse(fmt.Sprint(signal.Body[1])); err == nil {
				l.Pressed(act)
			}
		}
	}
	if ctx.Err() == nil {
		return ErrUnavailable
	}
	return nil
}

func (l Listener) bind(ctx context.Context, connection *dbus.Conn, keys Bindings) (session dbus.ObjectPath, outcome Outcome, err error) {
	made, err := bus.Request(ctx, connection, shortcuts+".CreateSession", bus.Options{"session_handle_token": bus.Token()})
	if err != nil {
		return "", outcome, err
	}
	session = dbus.ObjectPath(fmt.Sprint(made["session_handle"].Value()))
	var wanted, given []shortcut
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
	if err != nil {
		return "", outcome, err
	}
	if list, listed := results["shortcuts"]; listed {
		err = list.Store(&given)
	}
	outcome.Bound = map[action.Action]string{}
	for _, one := range given {
		if name, _ := one.Options["trigger_description"].Value().(string); name != "" {
			outcome.Bound[action.Action(one.ID)] = name
		}
	}
	for _, one := range wanted {
		if outcome.Bound[action.Action(one.ID)] == "" {
			outcome.Taken = append(outcome.Taken, action.Action(one.ID))
		}
	}
	return session, outcome, errors.Join(err, connection.AddMatchSignalContext(ctx, dbus.WithMatchSender(bus.PortalName), dbus.WithMatchInterface(bus.Portal+shortcuts)))
}
