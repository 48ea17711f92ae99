package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"descry/app/internal/backup"
	"descry/app/internal/narrator"
	"descry/app/internal/savefile"
)

func (p *program) backupCommand() *cobra.Command {
	var replace bool
	command := subcommand("backup FILE", "Save all that you have taught, corrected and trained, as one zip file", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		if _, err := os.Lstat(args[0]); err == nil && !replace {
			return fmt.Errorf("%s exists. Choose another name, or add --replace", args[0])
		}
		var saved backup.Contents
		err := savefile.Write(args[0], func(file *os.File) (err error) {
			saved, err = backup.Write(ctx, p.store, file)
			return err
		})
		if err != nil {
			return err
		}
		return p.result(false, nil, narrator.BackedUp(args[0], saved))
	})
	command.Flags().BoolVar(&replace, "replace", false, "let it take the place of a file of that name")
	return command
}

func (p *program) restoreCommand() *cobra.Command {
	return subcommand("restore FILE", "Add what a backup holds, and keep all that is here", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		restored, err := backup.Restore(ctx, p.store, args[0])
		if err != nil {
			return err
		}
		return p.result(false, nil, narrator.Restored(restored))
	})
}
