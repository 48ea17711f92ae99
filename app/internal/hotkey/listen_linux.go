package hotkey

import (
	"context"

	"descry/app/internal/display"
)

// Listen holds the keys until ctx is done. It has let go of them when it returns.
func (l Listener) Listen(ctx context.Context, keys Bindings) error {
	if display.Wayland() {
		return l.listenToPortal(ctx, keys)
	}
	return l.listenToX11(ctx, keys)
}
