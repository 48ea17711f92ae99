// Package autostart has the desktop program start at login.
package autostart

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Set turns it on, for the desktop program that is beside this one, or off.
func Set(on bool) error {
	if !on {
		return remove()
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := exec.LookPath(filepath.Join(filepath.Dir(self), "descry-desktop"))
	if err != nil {
		return fmt.Errorf("the desktop program is not in %s", filepath.Dir(self))
	}
	return add(program)
}
