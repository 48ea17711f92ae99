package hotkey

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"descry/app/internal/action"
	"descry/app/internal/display"
)

// chord is a key as the X server knows it.
type chord struct {
	code      xproto.Keycode
	modifiers uint16
}

const (
	alt, numLock, super = xproto.ModMask1, xproto.ModMask2, xproto.ModMask4
	meaningful          = xproto.ModMaskControl | xproto.ModMaskShift | alt | super
)

func (l Listener) listenToX11(ctx context.Context, keys Bindings) error {
	server, err := display.Open()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	defer server.Close()
	defer ungrab(server)
	events := make(chan xgb.Event)
	go func() {
		defer close(events)
		for event, fault := server.WaitForEvent(); event != nil || fault != nil; event, fault = server.WaitForEvent() {
			select {
			case events <- event:
			case <-ctx.Done():
			}
		}
	}()
	var held map[chord]action.Action
	var releasedAt xproto.Timestamp
	for event, open := xgb.Event(xproto.MappingNotifyEvent{}), true; open; {
		switch event := event.(type) {
		case xproto.MappingNotifyEvent: // The layout has changed, or another keyboard is in use.
			if held, err = l.grab(server, keys, held); err != nil {
				return err
			}
		case xproto.KeyReleaseEvent:
			releasedAt = event.Time
		case xproto.KeyPressEvent:
			// A key that is kept down repeats as a release and a press at one instant.
			if act, ours := held[chord{event.Detail, event.State & meaningful}]; ours && event.Time != releasedAt {
				l.Pressed(act)
			}
		}
		select {
		case event, open = <-events:
		case <-ctx.Done():
			return nil
		}
	}
	return ErrUnavailable
}

func ungrab(server *display.Connection) {
	_ = xproto.UngrabKeyChecked(server.Conn, xproto.GrabAny, server.Root, xproto.ModMaskAny).Check() // It fails only if the server has gone.
}

// grab takes the keys where the layout now has them, unless those held are still right.
func (l Listener) grab(server *display.Connection, keys Bindings, held map[chord]action.Action) (map[chord]action.Action, error) {
	setup := xproto.Setup(server.Conn)
	layout, err := xproto.GetKeyboardMapping(server.Conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return nil, err
	}
	wanted := map[chord]action.Action{}
	for act, key := range keys {
		wanted[chord{codeOf(key.Name, layout, setup.MinKeycode), key.mask(xproto.ModMaskControl, alt, xproto.ModMaskShift, super)}] = act
	}
	if held != nil && maps.Equal(wanted, held) {
		return held, nil
	}
	ungrab(server)
	outcome := Outcome{Bound: map[action.Action]string{}}
	for one, act := range wanted {
		var taken bool
		for _, locks := range []uint16{0, xproto.ModMaskLock, numLock, xproto.ModMaskLock | numLock} {
			taken = taken || xproto.GrabKeyChecked(server.Conn, false, server.Root, one.modifiers|locks, one.code, xproto.GrabModeAsync, xproto.GrabModeAsync).Check() != nil
		}
		if taken {
			outcome.Taken = append(outcome.Taken, act)
		} else {
			outcome.Bound[act] = keys[act].String()
		}
	}
	slices.Sort(outcome.Taken)
	l.Bound(outcome)
	return wanted, nil
}

// codeOf returns the key that types a name, in the first layout that has it. If none has, it is where a US keyboard has it.
func codeOf(name string, layout *xproto.GetKeyboardMappingReply, first xproto.Keycode) xproto.Keycode {
	const beforeF1 = 0xffbd
	symbol, width := xproto.Keysym(name[0]), int(layout.KeysymsPerKeycode)
	if number, err := strconv.Atoi(name[1:]); err == nil {
		symbol = xproto.Keysym(beforeF1 + number)
	}
	for column := range width {
		for at := column; at < len(layout.Keysyms); at += width {
			if layout.Keysyms[at] == symbol {
				return first + xproto.Keycode(at/width)
			}
		}
	}
	const us, usFirst = "1234567890-=__qwertyuiop[]__asdfghjkl;'`__zxcvbnm", 10
	return xproto.Keycode(usFirst + strings.IndexByte(us, name[0]))
}
