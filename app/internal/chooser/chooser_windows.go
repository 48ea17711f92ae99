// Package chooser opens the desktop's own file chooser, since a screen reader cannot use Fyne's.
package chooser

import (
	"context"
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"

	"descry/models/win32"
)

// Ask returns files or one folder, or nothing if the user cancels. The owner is the window that gets the focus back.
func Ask(title string, folder bool, owner uint32) ([]string, error) {
	const (
		dialogClass, dialogID                  win32.GUID    = "dc1c5a9c-e88a-4dde-a5a1-60f82a20aef7", "d57c7288-d4ad-4768-be02-9d969532d960"
		show, setOptions, setTitle, getResults               = 3, 9, 17, 27
		getCount, getItemAt, getDisplayName                  = 7, 8, 5
		keepDirectory, folders, onDisk, many                 = 0x8, 0x20, 0x40, 0x200
		asPath                                               = uint32(0x80058000)
		cancelled                              win32.Failure = 0x800704C7
	)
	chosen, err := win32.WithCOM(context.Background(), func(c *win32.Chain) (paths []string) {
		dialog := c.Create(dialogClass, dialogID)
		c.Do(dialog, setOptions, keepDirectory|onDisk|map[bool]int{true: folders, false: many}[folder])
		c.Do(dialog, setTitle, title)
		c.Do(dialog, show, owner)
		items, count := c.Get(dialog, getResults), uint32(0)
		c.Do(items, getCount, &count)
		for i := range count {
			var path *uint16
			c.Do(c.Get(items, getItemAt, i), getDisplayName, asPath, &path)
			paths = append(paths, windows.UTF16PtrToString(path))
			windows.CoTaskMemFree(unsafe.Pointer(path))
		}
		return paths
	})
	if errors.Is(err, cancelled) {
		return nil, nil
	}
	return chosen, err
}
