// Command descry is Descry's console program. It needs no display.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/term"

	"descry/app/internal/cli"
	"descry/app/internal/priority"
	"descry/models"
)

func main() {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restore) // a second Ctrl+C does not wait
	isTerminal := func(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
	os.Exit(cli.Run(ctx, cli.Console{
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Folders: models.UserFolders(), Yield: priority.Lower,
		Interactive: isTerminal(os.Stdin) && isTerminal(os.Stderr),
		Redraws:     isTerminal(os.Stderr) && runtime.GOOS != "windows", // Its older console would print the escape codes.
	}, os.Args[1:]))
}
