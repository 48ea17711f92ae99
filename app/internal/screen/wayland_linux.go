package screen

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/disintegration/imaging"
	"github.com/godbus/dbus/v5"

	"descry/app/internal/bus"
	"descry/captioner/picture"
)

// captureWayland takes the whole screen, or a rectangle of it: Wayland tells nobody where a window or the pointer is.
func captureWayland(ctx context.Context, target Target, asking func()) (*Shot, error) {
	type outcome struct {
		whole *picture.Picture
		err   error
	}
	ended := make(chan outcome, 1)
	// A request is seen through even if it is no longer wanted, so that its file is always deleted.
	go func() {
		whole, err := screenshot(context.WithoutCancel(ctx))
		ended <- outcome{whole, err}
	}()
	const dialogLikely = 2 * time.Second
	for slow := time.After(dialogLikely); ; {
		select {
		case <-slow:
			asking()
		case <-ctx.Done():
			return nil, ctx.Err()
		case result := <-ended:
			if result.err != nil {
				return nil, result.err
			}
			pixels := result.whole.Image
			if target.Kind != Rectangle {
				return &Shot{Kind: Whole, Pixels: pixels, Area: pixels.Rect}, nil
			}
			shown := target.Area.Intersect(pixels.Rect)
			if shown.Empty() {
				return nil, ErrOffScreen
			}
			return &Shot{Kind: Rectangle, Pixels: imaging.Crop(pixels, shown), Area: shown, Clipped: shown != target.Area}, nil
		}
	}
}

func screenshot(ctx context.Context) (*picture.Picture, error) {
	const timeToDecide = time.Minute
	ctx, cancel := context.WithTimeout(ctx, timeToDecide)
	defer cancel()
	connection, err := bus.Session(ctx)
	if err != nil {
		return nil, ErrNoPortal
	}
	results, err := bus.Request(ctx, connection, "Screenshot.Screenshot", bus.Options{"interactive": dbus.MakeVariant(false)}, "")
	switch {
	case errors.Is(err, bus.ErrRefused):
		return nil, ErrRefused
	case errors.Is(err, bus.ErrNoPortal):
		return nil, ErrNoPortal
	case err != nil:
		return nil, err
	}
	address, _ := results["uri"].Value().(string)
	file, err := url.Parse(address)
	if err != nil || file.Scheme != "file" {
		return nil, fmt.Errorf("the desktop gave %q in place of a screenshot", address)
	}
	whole, err := picture.Open(file.Path)
	return whole, errors.Join(err, os.Remove(file.Path))
}
