//go:build !linux

package hotkey

import "context"

// Listen is for Linux alone.
func (Listener) Listen(context.Context, Bindings) error { return ErrUnavailable }
