//go:build unix

package autostart

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"descry/app/internal/release"
)

// entry is for desktops that follow freedesktop.org.
func entry() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", release.ID+".desktop"), err
}

// On reports whether it does.
func On() bool {
	path, _ := entry() // With no home there is no such file.
	_, err := os.Stat(path)
	return err == nil
}

func remove() error {
	path, err := entry()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

func add(program string) error {
	path, err := entry()
	if err != nil {
		return err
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
