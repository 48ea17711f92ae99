package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/plots"
	"descry/app/internal/savefile"
	"descry/app/internal/sources"
	"descry/captioner"
	"descry/models/onnx"
)

// describing is one run of `descry describe`.
type describing struct {
	*program
	options   captioner.Options
	request   captioner.Request
	voice     voicing
	asJSON    bool
	attention string
	model     *captioner.Captioner
}

const deviceHelp = "the `DEVICE`: auto, cpu, webgpu, cuda[:N], directml or coreml"

func (p *program) describeCommand() *cobra.Command {
	d := &describing{program: p}
	command := &cobra.Command{
		Use: "describe PATH...", Short: "Describe pictures, folders of them, or standard input if PATH is -", Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			ctx := command.Context()
			_, err := onnx.ParseDevice(d.options.Device)
			if err := errors.Join(err, d.request.Check(), checkBeam(command, d.request.Beam)); err != nil {
				return usage(err)
			}
			if err = d.voice.open(command, p); err == nil {
				err = d.describeAll(ctx, sources.Expand(ctx, paths))
			}
			if err != nil && !errors.Is(err, errReported) && p.queue != nil && ctx.Err() == nil {
				p.queue.Append(explain(err))
			}
			if d.model != nil {
				err = errors.Join(err, d.model.Close())
			}
			if unspoken := d.voice.finish(ctx); unspoken != nil && ctx.Err() == nil {
				p.tell(explain(unspoken))
				return cmp.Or(err, errReported)
			}
			return cmp.Or(err, ctx.Err())
		},
	}
	flags := command.Flags()
	flags.BoolVar(&d.asJSON, "json", false, "print a line of JSON for each picture")
	flags.StringVar(&d.options.Model, "model", "", "the `NAME` of a captioner")
	flags.StringVar(&d.options.Device, "device", "auto", deviceHelp)
	flags.IntVar(&d.request.Beam, "beam", 0, beamHelp)
	flags.IntVar(&d.request.Alternatives, "alternatives", 0, "give up to `N` other captions too")
	flags.BoolVar(&d.request.Unchecked, "unchecked", false, "give the model's own words, untidied")
	flags.StringVar(&d.attention, "attention", "", "save a PNG `FILE` of where a trained model looked for each word")
	flags.BoolVar(&d.voice.aloud, "speak", false, "say each description aloud")
	d.voice.addFlags(command)
	return command
}

const beamHelp = "weigh `N` captions at once; the default is 1, or 3 for a trained model"

func checkBeam(command *cobra.Command, beam int) error {
	if command.Flags().Changed("beam") && (beam < 1 || beam > captioner.MaxBeam) {
		return captioner.Request{Beam: -1}.Check()
	}
	return nil
}

func (d *describing) describeAll(ctx context.Context, all []sources.Source) (outcome error) {
	if d.attention != "" && len(all) != 1 {
		return usage(errors.New("--attention takes one picture"))
	}
	for _, source := range all {
		started := time.Now()
		photo, err := source.Open(d.In)
		var result narrator.Result
		if err == nil {
			subject := narrator.Subject{Path: source.Path, Picture: photo, OneOfMany: len(all) > 1, Decoding: time.Since(started)}
			if err := d.load(ctx); err != nil {
				return errors.Join(err, d.failure(source.Path, explain(err)))
			}
			if result, err = narrator.Describe(ctx, d.model, subject, d.request); err == nil {
				if err := errors.Join(d.result(d.asJSON, result, result.Speech), d.drawAttention(ctx, subject, result)); err != nil {
					return err
				}
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			result.Speech, outcome = narrator.Unreadable(source.Path, err), errReported
			d.tell(result.Speech)
			if err := d.failure(source.Path, result.Speech); err != nil {
				return err
			}
		}
		if err := d.voice.say(ctx, result.Speech); err != nil {
			return err
		}
	}
	return outcome
}

func (d *describing) failure(path, sentence string) error {
	if !d.asJSON {
		return nil
	}
	return d.result(true, narrator.Failure{Source: path, Error: sentence}, "")
}

// load waits for the first good picture, so that a wrong path is refused at once.
func (d *describing) load(ctx context.Context) error {
	if d.model != nil {
		return nil
	}
	d.options.Model = cmp.Or(d.options.Model, d.settings.Model)
	err := d.fetching(ctx, func() (err error) {
		d.model, err = captioner.Open(ctx, d.store, d.options)
		return err
	})
	if err != nil {
		return err
	}
	if d.model.DeviceReason() != "" {
		d.tell(narrator.DeviceChosen(d.model.Device(), d.model.DeviceReason()))
	}
	if d.attention != "" && !d.model.Attends() {
		return captioner.ErrNoAttention
	}
	return nil
}

func (d *describing) drawAttention(ctx context.Context, subject narrator.Subject, result narrator.Result) error {
	if d.attention == "" {
		return nil
	}
	glances, err := result.Scene.Attention(ctx, result.Found)
	if err != nil {
		return err
	}
	d.tell(narrator.Glances(glances))
	return savefile.Write(d.attention, func(file *os.File) error { return plots.Attention(file, subject.Picture.Image, glances) })
}
