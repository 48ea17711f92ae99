package cli

import (
	"context"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/sources"
	"descry/captioner"
)

func (p *program) readCommand() *cobra.Command {
	v := &viewing{program: p}
	var reader *captioner.Reader
	v.load = func(ctx context.Context) (err error) {
		if reader, err = captioner.OpenReader(ctx, p.store, v.options); err == nil {
			v.unload = reader.Close
		}
		return err
	}
	v.view = func(ctx context.Context, subject *narrator.Subject, say func(string)) (narrator.Result, error) {
		return subject.Read(reader, reader.Read(ctx, subject.Picture.Content()), say)
	}
	command := &cobra.Command{
		Use: "read PATH...", Short: "Read all the text in pictures, in reading order", Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			return v.run(command, v.files(sources.Expand(command.Context(), paths)))
		},
	}
	v.addFlags(command)
	return command
}
