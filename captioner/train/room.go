package train

import (
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
)

// MemoryError means that there is too little memory to start on.
type MemoryError struct{ Needed, Free int64 }

func (e *MemoryError) Error() string {
	return fmt.Sprintf("training needs %d bytes of memory, and %d are free", e.Needed, e.Free)
}

// freeMemory is a variable so that a test can have less.
var freeMemory = func() (int64, error) {
	machine, err := mem.VirtualMemory()
	if err != nil {
		return 0, fmt.Errorf("finding the free memory: %w", err)
	}
	if limit, err := memlimit.FromCgroup(); err == nil { // Most programs have no such limit.
		return int64(min(limit, machine.Available)), nil
	}
	return int64(machine.Available), nil
}

func checkMemory(needed int64) error {
	free, err := freeMemory()
	if err == nil && free < needed {
		return &MemoryError{needed, free}
	}
	return err
}
