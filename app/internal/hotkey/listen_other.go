//go:build !linux && !windows

package hotkey

import "context"

// Listen is not supported on this system.
func (Listener) Listen(context.Context, Bindings) error { return ErrUnavailable }
