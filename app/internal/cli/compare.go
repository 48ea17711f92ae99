package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"descry/app/internal/corrections"
	"descry/app/internal/narrator"
	"descry/captioner/train"
	"descry/models/onnx"
)

func (p *program) compareCommand() *cobra.Command {
	var c train.Comparison
	var data, device string
	var asJSON bool
	command := subcommand("compare NAME", "Say whether a model is better than the one in use", cobra.ExactArgs(1), func(ctx context.Context, args []string) (err error) {
		c.Device, err = onnx.ParseDevice(device)
		if err := errors.Join(err, checkCompared(c.Most)); err != nil {
			return usage(err)
		}
		if c.Data, err = corrections.In(p.Folders).SetOr(data); err != nil {
			return err
		}
		c.Old, c.New = cmp.Or(c.Old, p.settings.Other(args[0])), args[0]
		return p.compare(ctx, c, asJSON)
	})
	flags := command.Flags()
	flags.StringVar(&data, "data", "", ownDataHelp)
	flags.StringVar(&c.Old, "with", "", "the `NAME` of the model to compare it with")
	flags.IntVar(&c.Most, "pictures", train.DefaultCompared, "use up to `N` held-out pictures")
	flags.StringVar(&device, "device", "auto", deviceHelp)
	flags.BoolVar(&asJSON, "json", false, "print the findings as JSON, with every caption")
	return command
}

func checkCompared(pictures int) error {
	if pictures < 0 {
		return errors.New("no count can be negative")
	}
	return nil
}

func (p *program) compare(ctx context.Context, c train.Comparison, asJSON bool) error {
	c.Store, c.Observer = p.store, &watcher{program: p}
	var findings train.Findings
	err := p.fetching(ctx, func() (err error) {
		findings, err = c.Run(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return p.result(asJSON, findings, narrator.Compared(findings)+fmt.Sprintf("\nTo switch, run: descry models use %q\nTo go back after that, run: descry models back", c.New))
}
