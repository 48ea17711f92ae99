// Package helper starts the programs that Descry leans on, such as espeak-ng and Tesseract.
//
// It is shared by Descry's own packages, and is not public API.
package helper

import (
	"context"
	"os/exec"
)

// Command is exec.CommandContext for one of those. Add to its Environ, and pass it no relative path.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	return command(ctx, name, args)
}
