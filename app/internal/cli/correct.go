package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"descry/app/internal/corrections"
	"descry/app/internal/narrator"
	"descry/captioner/picture"
)

func (p *program) correctCommand() *cobra.Command {
	return subcommand("correct PATH CAPTION", "Give a picture your own caption, and keep both to train on", cobra.MinimumNArgs(2), func(ctx context.Context, args []string) error {
		subject, err := p.one(ctx, args[0])
		if err != nil {
			return err
		}
		if _, err := corrections.In(p.Folders).Add(picture.Flatten(subject.Picture.Image), narrator.Name(subject.Path), strings.Join(args[1:], " ")); err != nil {
			return err
		}
		return p.result(false, nil, narrator.Corrected)
	})
}

func (p *program) correctionsCommand() *cobra.Command {
	command := &cobra.Command{Use: "corrections", Short: "List and delete your corrections", RunE: needsCommand}
	command.AddCommand(
		subcommand("list", "List them, with their numbers", cobra.NoArgs, p.listCorrections),
		subcommand("delete NUMBER...|all", "Delete some, with their pictures and cached features", cobra.MinimumNArgs(1), p.deleteCorrections),
	)
	return command
}

func (p *program) listCorrections(context.Context, []string) error {
	store := corrections.In(p.Folders)
	list, err := store.List()
	if err == nil {
		p.tell(fmt.Sprintf("%s, in %s", narrator.CorrectionsName(len(list)), store.Dir()))
	}
	for i := 0; i < len(list) && err == nil; i++ {
		err = p.result(false, nil, fmt.Sprintf("%d. %s", i+1, narrator.Correction(list[i])))
	}
	return err
}

func (p *program) deleteCorrections(_ context.Context, args []string) error {
	store := corrections.In(p.Folders)
	list, err := store.List()
	if err != nil {
		return err
	}
	unwanted := list
	if len(args) > 1 || args[0] != "all" {
		unwanted = nil
		for _, arg := range args {
			number, err := strconv.Atoi(arg)
			if err != nil || number < 1 || number > len(list) {
				return fmt.Errorf("there is no correction %q; for their numbers, run: descry corrections list", arg)
			}
			unwanted = append(unwanted, list[number-1])
		}
	}
	if err := store.Delete(unwanted...); err != nil {
		return err
	}
	return p.result(false, nil, narrator.Uncorrected(len(unwanted)))
}
