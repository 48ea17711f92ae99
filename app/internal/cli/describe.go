package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/plots"
	"descry/app/internal/savefile"
	"descry/app/internal/sources"
	"descry/captioner"
)

// describing is one run of `descry describe`.
type describing struct {
	viewing
	request           captioner.Request
	detail, attention string
	model             *captioner.Captioner
	learned           narrator.Learned
}

const (
	modelHelp = "the `NAME` of a captioner"
	beamHelp  = "weigh `N` captions at once; the default is 3"
)

func (p *program) describeCommand() *cobra.Command {
	d := &describing{viewing: viewing{program: p}}
	d.load, d.view = d.loadModel, d.describe
	command := &cobra.Command{
		Use: "describe PATH...", Short: "Describe pictures, folders of them, or standard input if PATH is -", Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			if err := d.check(command); err != nil {
				return usage(err)
			}
			all := sources.Expand(command.Context(), paths)
			if d.attention != "" && len(all) != 1 {
				return usage(errors.New("--attention takes one picture"))
			}
			if d.worthSharing(all) {
				return d.run(command, d.ahead(command.Context(), all))
			}
			return d.run(command, d.files(all))
		},
	}
	command.Flags().StringVar(&d.attention, "attention", "", "save a PNG `FILE` of where a trained model looked for each word")
	d.addFlags(command)
	return command
}

func (d *describing) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&d.options.Model, "model", "", modelHelp)
	flags.StringVar(&d.detail, "detail", "brief", "how `MUCH` to say: brief or full")
	flags.IntVar(&d.request.Beam, "beam", 0, beamHelp)
	flags.IntVar(&d.request.Alternatives, "alternatives", 0, "give up to `N` other captions too")
	flags.BoolVar(&d.request.Unchecked, "unchecked", false, "give the model's own words, with no sorting, reading or checking")
	d.viewing.addFlags(command)
}

func (d *describing) check(command *cobra.Command) error {
	if d.request.Full = d.detail == "full"; !d.request.Full && d.detail != "brief" {
		return fmt.Errorf("there is no detail %q: use brief or full", d.detail)
	}
	return errors.Join(d.request.Check(), checkBeam(command, d.request.Beam))
}

func checkBeam(command *cobra.Command, beam int) error {
	if command.Flags().Changed("beam") && (beam < 1 || beam > captioner.MaxBeam) {
		return captioner.Request{Beam: -1}.Check()
	}
	return nil
}

func (d *describing) loadModel(ctx context.Context) (err error) {
	if !d.request.Unchecked {
		if d.learned, err = narrator.LoadLearned(d.Folders); err != nil {
			d.tell(narrator.Trouble(err))
		}
	}
	if d.model, err = d.openCaptioner(ctx, !d.request.Unchecked); err == nil && d.attention != "" && !d.model.Attends() {
		return captioner.ErrNoAttention
	}
	return err
}

func (d *describing) describe(ctx context.Context, subject *narrator.Subject, say func(string)) (narrator.Result, error) {
	subject.Learned = d.learned
	result, err := subject.Describe(ctx, d.model, d.request, say)
	if err != nil || d.attention == "" {
		return result, err
	}
	glances, err := subject.Scene.Attention(ctx, result.Found)
	if err != nil {
		return result, err
	}
	d.tell(narrator.Glances(glances))
	return result, savefile.Write(d.attention, func(file *os.File) error { return plots.Attention(file, subject.Picture.Image, glances) })
}
