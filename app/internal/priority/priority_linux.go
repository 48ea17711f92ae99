// Package priority lets other work go before this process's.
package priority

import (
	"errors"
	"os"
	"strconv"
	"syscall"
)

// Lower cannot be undone. On Linux each thread has its own priority, which those that it starts inherit.
func Lower() error {
	const lowest = 19
	threads, err := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name()) // They are all numbers.
		if fault := syscall.Setpriority(syscall.PRIO_PROCESS, id, lowest); !errors.Is(fault, syscall.ESRCH) {
			err = errors.Join(err, fault)
		}
	}
	return err
}
