// Package priority lets other work go before this process's.
package priority

import "golang.org/x/sys/windows"

// Lower applies to every thread.
func Lower() error {
	return windows.SetPriorityClass(windows.CurrentProcess(), windows.IDLE_PRIORITY_CLASS)
}
