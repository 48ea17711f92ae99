package autostart

import (
	"errors"

	"golang.org/x/sys/windows/registry"
)

const name = "Descry"

func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(use(key), key.Close())
}

// On reports whether it does.
func On() bool {
	return withRunKey(func(key registry.Key) error {
		_, _, err := key.GetStringValue(name)
		return err
	}) == nil
}

func add(program string) error {
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(name, `"`+program+`" --background`) })
}

func remove() error {
	if err := withRunKey(func(key registry.Key) error { return key.DeleteValue(name) }); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}
