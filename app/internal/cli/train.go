package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"descry/app/internal/corrections"
	"descry/app/internal/narrator"
	"descry/captioner/dataset"
	"descry/captioner/train"
	"descry/models"
	"descry/models/onnx"
)

func (p *program) trainCommand() *cobra.Command {
	job := train.Job{Store: p.store, Recipe: train.DefaultRecipe(train.MaskedConv)}
	var data, devices string
	var compared int
	var cacheLimit gigabytes
	command := &cobra.Command{
		Use: "train [--data PATH] --name NAME", Short: "Train a captioner on your corrections, or on any captioned pictures", Args: cobra.NoArgs,
		Long: "Train a captioner on captioned pictures.\n\n" + dataset.Layouts,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if job.Name == "" {
				return usage(errors.New("training needs --name"))
			}
			job.Devices, err = parseDevices(devices)
			if err := errors.Join(err, models.CheckName(job.Name), cacheLimit.check()); err != nil {
				return usage(err)
			}
			if job.Recipe, err = p.recipe(job, command.Flags()); err != nil {
				return err
			}
			if err := errors.Join(job.Recipe.Check(), checkRecipeFlags(command.Flags(), job.Recipe), checkCompared(compared)); err != nil {
				return usage(err)
			}
			job.CacheLimit = cacheLimit.bytes()
			return p.train(command.Context(), job, data, compared)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&data, "data", "", ownDataHelp)
	flags.StringVar(&job.Name, "name", "", "the `NAME` of the new model")
	flags.BoolVar(&job.Resume, "resume", false, "go on with the unfinished run of this name, with its own settings")
	flags.BoolVar(&job.Replace, "replace", false, "allow a model or an unfinished run of this name to be lost")
	flags.StringVar(&devices, "device", "auto", "a `LIST` of devices with commas between, each of which gets a replica")
	flags.IntVar(&compared, "compare", train.DefaultCompared, "afterwards compare an adapter with the model in use, on up to `N` held-out pictures; 0 does not")
	cacheLimit.addFlag(flags)
	addRecipeFlags(flags, &job.Recipe)
	for _, name := range []string{"arch", "epochs", "lr", "clip"} { // Their defaults depend on the architecture, and their help gives them.
		flags.Lookup(name).DefValue = map[bool]string{false: "0"}[name == "arch"]
	}
	return command
}

const (
	dataHelp    = "the `PATH` of a folder, or of a caption file"
	ownDataHelp = dataHelp + "; the default is your corrections"
)

func parseDevices(list string) (devices []onnx.Device, err error) {
	const most = 16
	for name := range strings.SplitSeq(list, ",") {
		device, err := onnx.ParseDevice(strings.TrimSpace(name))
		if devices = append(devices, device); err != nil || len(devices) > most {
			return nil, cmp.Or(err, fmt.Errorf("there can be at most %d replicas", most))
		}
	}
	return devices, nil
}

func (p *program) train(ctx context.Context, job train.Job, data string, compared int) (err error) {
	if err := train.CheckName(p.store, job.Name, job.Replace); err != nil {
		return err
	}
	if job.Data, err = corrections.In(p.Folders).SetOr(data); err != nil {
		return err
	}
	if p.Yield != nil {
		_ = p.Yield() // Training is still worth having at the usual priority.
	}
	watching := &watcher{program: p, plotDir: train.Folder(p.store, job.Name)}
	job.Observer = watching
	var history train.History
	err = p.fetching(ctx, func() (err error) {
		history, err = job.Run(ctx)
		return err
	})
	_, resumable, _ := train.Saved(p.store, job.Name)
	switch {
	case err == nil:
		p.tell("The plot and its figures are in " + watching.plotDir)
		if err := p.result(false, nil, narrator.Trained(job.Name, history, job.Recipe)); err != nil || job.Recipe.Architecture != train.Adapter || compared == 0 {
			return err
		}
		return p.compare(ctx, train.Comparison{Old: p.settings.Other(job.Name), New: job.Name, Device: job.Devices[0], Data: job.Data, Most: compared}, false)
	case errors.Is(err, train.ErrUnfinished):
		return fmt.Errorf("%w: add --resume to go on with it, or --replace to start again", err)
	case errors.Is(err, train.ErrChanged):
		return fmt.Errorf("%w; use --replace in place of --resume to start again", err)
	case errors.Is(err, train.ErrNotANumber) && resumable:
		return fmt.Errorf("training stopped, as %w. The last good checkpoint is kept: add --resume and a lower --lr", err)
	case errors.Is(err, train.ErrNotANumber):
		return fmt.Errorf("training stopped before its first checkpoint, as %w: try a lower --lr", err)
	case ctx.Err() != nil:
		p.tell("Stopped. To go on, run the same command with --resume.")
	}
	return err
}
