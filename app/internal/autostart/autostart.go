// Package autostart has the desktop program start at login, on desktops that follow freedesktop.org.
package autostart

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

func entry() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", "app.descry.Descry.desktop"), err
}

// On reports whether it does.
func On() bool {
	path, _ := entry() // With no home there is no such file.
	_, err := os.Stat(path)
	return err == nil
}

// Set turns it on, for the desktop program that is beside this one, or off.
func Set(on bool) error {
	path, err := entry()
	if err != nil {
		return err
	}
	if !on {
		if err := os.Remove(path); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program := filepath.Join(filepath.Dir(self), "descry-desktop")
	if _, err := os.Stat(program); err != nil {
		return fmt.Errorf("the desktop program is not at %s", program)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader("[Desktop Entry]\nType=Application\nName=Descry\nExec="+command(program)+"\n"))
}

func command(program string) string {
	// The quoting is escaped once for the command, and again for the file.
	quote := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`, "\r", `\r`).Replace
	line := `"` + quote(program) + `" --background`
	if home := os.Getenv("DESCRY_HOME"); home != "" {
		home, _ = filepath.Abs(home) // It fails only with no working folder.
		line = `env "DESCRY_HOME=` + quote(home) + `" ` + line
	}
	return line
}
