//go:build unix

package helper

import (
	"context"
	"os/exec"
)

func command(ctx context.Context, name string, args []string) *exec.Cmd {
	return exec.CommandContext(ctx, name, args...)
}
