package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/sources"
	"descry/captioner"
)

func (p *program) askCommand() *cobra.Command {
	v := &viewing{program: p}
	var model *captioner.Captioner
	var question string
	v.load = func(ctx context.Context) (err error) {
		model, err = v.openCaptioner(ctx, true)
		return err
	}
	v.view = func(ctx context.Context, subject *narrator.Subject, say func(string)) (narrator.Result, error) {
		return subject.Ask(ctx, model, question, say)
	}
	command := &cobra.Command{
		Use: "ask PATH QUESTION", Short: "Answer a question about a picture", Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			question = strings.Join(args[1:], " ")
			if err := captioner.CheckQuestion(question); err != nil {
				return usage(err)
			}
			return v.run(command, v.files(sources.Expand(command.Context(), args[:1])))
		},
	}
	command.Flags().StringVar(&v.options.Model, "model", "", modelHelp)
	v.addFlags(command)
	return command
}
