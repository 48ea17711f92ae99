//go:build unix

package a11y

import (
	"context"
	"time"

	"descry/app/internal/display"
)

// Offer shows a key to the screen reader, and reports whether that has taken it for a command of its own.
// Orca 43 hears keys in no other way, and needs them to tell a move by letter from one by word.
func (p *Publisher) Offer(key KeyStroke) (taken bool) {
	if !p.Running() {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	event := struct {
		Released                      uint32
		Symbol, Code, Modifiers, Time int32
		Text                          string
		IsText                        bool
	}{Code: int32(key.Code), Time: int32(time.Now().UnixMilli())}
	if key.Up {
		event.Released = 1
	}
	for mask, held := range map[int32]bool{1: key.Shift, 4: key.Control, 8: key.Alt, 64: key.Super} {
		if held {
			event.Modifiers |= mask
		}
	}
	symbol, _ := display.With(ctx, func(server *display.Connection) (uint32, error) { return server.Symbol(key.Code, key.Shift) }) // The code alone finds a command.
	if event.Symbol = int32(symbol); symbol > ' ' && symbol < 0x100 {
		event.Text, event.IsText = string(rune(symbol)), true
	}
	err := p.connection.Object(atspi+"Registry", "/org/a11y/atspi/registry/deviceeventcontroller").
		CallWithContext(ctx, atspi+"DeviceEventController.NotifyListenersSync", 0, event).Store(&taken)
	return err == nil && taken
}
