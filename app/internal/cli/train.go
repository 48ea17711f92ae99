package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"descry/app/internal/narrator"
	"descry/captioner/dataset"
	"descry/captioner/train"
	"descry/models"
	"descry/models/onnx"
)

func (p *program) trainCommand() *cobra.Command {
	job := train.Job{Store: p.store, Recipe: train.DefaultRecipe()}
	var data, devices string
	var cacheLimit gigabytes
	command := &cobra.Command{
		Use: "train --data PATH --name NAME", Short: "Train a captioner on captioned pictures", Args: cobra.NoArgs,
		Long: "Train a captioner on captioned pictures.\n\n" + dataset.Layouts,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if data == "" || job.Name == "" {
				return usage(errors.New("training needs --data and --name"))
			}
			job.Devices, err = parseDevices(devices)
			if err := errors.Join(err, models.CheckName(job.Name), cacheLimit.check()); err != nil {
				return usage(err)
			}
			if job.Resume {
				if job.Recipe, err = p.resumed(job, command.Flags()); err != nil {
					return err
				}
			}
			if err := errors.Join(job.Recipe.Check(), checkFrom(command.Flags())); err != nil {
				return usage(err)
			}
			job.CacheLimit = cacheLimit.bytes()
			return p.train(command.Context(), job, data)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&data, "data", "", dataHelp)
	flags.StringVar(&job.Name, "name", "", "the `NAME` of the new model")
	flags.BoolVar(&job.Resume, "resume", false, "go on with the unfinished run of this name, with its own settings")
	flags.BoolVar(&job.Replace, "replace", false, "allow a model or an unfinished run of this name to be lost")
	flags.StringVar(&devices, "device", "auto", "a `LIST` of devices with commas between, each of which gets a replica")
	cacheLimit.addFlag(flags)
	addRecipeFlags(flags, &job.Recipe)
	return command
}

const dataHelp = "the `PATH` of a folder, or of a caption file"

func addRecipeFlags(flags *pflag.FlagSet, r *train.Recipe) {
	flags.StringVar((*string)(&r.Architecture), "arch", string(r.Architecture), "the `DECODER`: masked-conv or show-and-tell")
	flags.StringVar(&r.Encoder, "encoder", r.Encoder, "the `ENCODER`: siglip, resnet-50, an imported one, or a folder of safetensors")
	flags.StringVar(&r.From, "from", r.From, "go on from a trained `MODEL`, with its decoder, encoder and words")
	flags.IntVar(&r.ImageSize, "image-size", r.ImageSize, "squash pictures to `N` pixels a side; the default is the encoder's own, 224")
	flags.IntVar(&r.Epochs, "epochs", r.Epochs, "train for at most `N` epochs")
	flags.IntVar(&r.Batch, "batch", r.Batch, "`N` captions a step; the default is 64, or fewer for a small set")
	flags.Float64Var(&r.Rate, "lr", r.Rate, "the learning `RATE`")
	flags.Uint64Var(&r.Seed, "seed", r.Seed, "the `SEED` of every random choice")
	flags.IntVar(&r.DecayEvery, "decay-every", r.DecayEvery, "cut the rate to a tenth every `N` epochs")
	flags.IntVar(&r.Patience, "patience", r.Patience, "stop after `N` epochs with no better score; 0 never stops early")
	flags.StringVar((*string)(&r.Select), "select", string(r.Select), "keep the epoch with the best `SCORE`: bleu1, bleu4 or cider")
	flags.IntVar(&r.Beam, "beam", r.Beam, "validate with a beam of `N`")
	flags.IntVar(&r.FineTuneAfter, "fine-tune-after", r.FineTuneAfter, "train the encoder too after `N` epochs")
	flags.Float64Var(&r.EncoderRate, "encoder-lr", r.EncoderRate, "the encoder's learning `RATE`")
	flags.IntVar(&r.SelfCritical, "self-critical", r.SelfCritical, "end with `N` epochs of self-critical training on CIDEr")
	flags.Float64Var(&r.SelfCriticalRate, "self-critical-lr", r.SelfCriticalRate, "the learning `RATE` of those epochs")
	flags.IntVar(&r.EpochSteps, "epoch-steps", r.EpochSteps, "end each epoch after `N` steps")
	flags.IntVar(&r.MinCount, "min-count", r.MinCount, "keep words seen `N` times; the default is 5, or fewer for a small set")
	flags.IntVar(&r.Width, "width", r.Width, "the decoder's `WIDTH`")
	flags.BoolVar(&r.Positions, "positions", r.Positions, "masked-conv adds positions, unless --positions=false")
	flags.BoolVar(&r.Residuals, "residuals", r.Residuals, "masked-conv has residuals, unless --residuals=false")
	flags.BoolVar(&r.Attention, "attention", r.Attention, "masked-conv has attention, unless --attention=false")
	flags.Float64Var(&r.Dropout, "dropout", r.Dropout, "the `SHARE` that dropout drops")
	flags.Float64Var(&r.Clip, "clip", r.Clip, "the largest gradient `NORM`")
	flags.Float64Var(&r.Average, "average", r.Average, "the `SHARE` of the weights' moving average kept at each step; 0 turns it off")
}

// checkFrom refuses flags that --from would silently overrule.
func checkFrom(flags *pflag.FlagSet) error {
	for _, name := range []string{"encoder", "image-size", "min-count", "width", "positions", "residuals", "attention"} {
		if flags.Changed("from") && flags.Changed(name) {
			return fmt.Errorf("--%s cannot be used with --from, which keeps the model's own", name)
		}
	}
	return nil
}

// resumed returns the unfinished run's recipe, changed by the flags that were given.
func (p *program) resumed(job train.Job, given *pflag.FlagSet) (train.Recipe, error) {
	saved, found, err := train.Saved(p.store, job.Name)
	if !found {
		return job.Recipe, err
	}
	var flags pflag.FlagSet
	addRecipeFlags(&flags, &saved)
	given.Visit(func(flag *pflag.Flag) {
		if flags.Lookup(flag.Name) != nil {
			err = errors.Join(err, flags.Set(flag.Name, flag.Value.String()))
		}
	})
	return saved, err
}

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

func (p *program) train(ctx context.Context, job train.Job, data string) (err error) {
	if err := train.CheckName(p.store, job.Name, job.Replace); err != nil {
		return err
	}
	if job.Data, err = dataset.Load(data); err != nil {
		return err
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
		return p.result(false, nil, narrator.Trained(job.Name, history, job.Recipe))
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
