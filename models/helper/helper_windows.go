package helper

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// command prefers the copy that comes in Descry's package.
func command(ctx context.Context, name string, args []string) *exec.Cmd {
	self, _ := os.Executable() // Without it, only the system's copy is found.
	bundled := filepath.Join(filepath.Dir(self), "helpers", name+".exe")
	command := exec.CommandContext(ctx, name, args...)
	if _, err := os.Stat(bundled); err == nil && filepath.IsAbs(bundled) {
		command = exec.CommandContext(ctx, bundled, args...)
		// Their data is named by relative paths, since they cannot open a folder whose name is in another script.
		command.Dir, command.Env = filepath.Dir(bundled), append(os.Environ(), "ESPEAK_DATA_PATH=.", "TESSDATA_PREFIX=tessdata")
	}
	// A console window would take the focus.
	command.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return command
}
