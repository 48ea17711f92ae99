//go:build unix

// Package chooser opens the desktop's own file chooser, since a screen reader cannot use Fyne's.
package chooser

import (
	"context"
	"errors"

	"github.com/godbus/dbus/v5"

	"descry/app/internal/bus"
	"descry/app/internal/sources"
)

// Ask returns files or one folder, or nothing if the user cancels.
func Ask(title string, folder bool, _ uint32) ([]string, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	connection, err := bus.Session(ctx)
	if err != nil {
		return nil, err
	}
	options := bus.Options{"multiple": dbus.MakeVariant(!folder), "directory": dbus.MakeVariant(folder)}
	results, err := bus.Request(ctx, connection, "FileChooser.OpenFile", options, "", title)
	if errors.Is(err, bus.ErrRefused) {
		return nil, nil
	}
	chosen, _ := results["uris"].Value().([]string)
	for i, address := range chosen {
		chosen[i] = sources.PathOf(address)
	}
	return chosen, err
}
