package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"descry/captioner/train"
)

func addRecipeFlags(flags *pflag.FlagSet, r *train.Recipe) {
	flags.StringVar((*string)(&r.Architecture), "arch", string(r.Architecture), "the `KIND` of model: adapter, which is the default, masked-conv or show-and-tell")
	flags.StringVar(&r.Encoder, "encoder", r.Encoder, "the `ENCODER`: siglip, resnet-50, an imported one, or a folder of safetensors")
	flags.StringVar(&r.From, "from", r.From, "go on from a trained `MODEL`, or name the SmolVLM to adapt")
	flags.IntVar(&r.ImageSize, "image-size", r.ImageSize, "squash pictures to `N` pixels a side; the default is the encoder's own, 224")
	flags.IntVar(&r.Epochs, "epochs", r.Epochs, "train for at most `N` epochs; the default is 30, or 1 to 4 for an adapter")
	flags.IntVar(&r.Batch, "batch", r.Batch, "`N` captions a step; the default is up to 64, or those of two pictures for an adapter")
	flags.Float64Var(&r.Rate, "lr", r.Rate, "the learning `RATE`; the default is 0.0004, or 0.0002 for an adapter")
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
	flags.Float64Var(&r.Clip, "clip", r.Clip, "the largest gradient `NORM`; the default is 5, or 1 for an adapter")
	flags.Float64Var(&r.Average, "average", r.Average, "the `SHARE` of the weights' moving average kept at each step; 0 turns it off")
}

var (
	// designFlags are overruled by --from. An adapter has no use for any of publishedFlags.
	designFlags    = []string{"encoder", "image-size", "min-count", "width", "positions", "residuals", "attention"}
	publishedFlags = append([]string{"patience", "select", "beam", "fine-tune-after", "encoder-lr", "self-critical", "self-critical-lr", "dropout"}, designFlags...)
)

// checkRecipeFlags refuses flags that would silently do nothing.
func checkRecipeFlags(flags *pflag.FlagSet, recipe train.Recipe) error {
	if at := slices.IndexFunc(publishedFlags, flags.Changed); at >= 0 && recipe.Architecture == train.Adapter {
		return fmt.Errorf("--%s is for masked-conv and show-and-tell, and not for an adapter", publishedFlags[at])
	}
	if at := slices.IndexFunc(designFlags, flags.Changed); at >= 0 && flags.Changed("from") {
		return fmt.Errorf("--%s cannot be used with --from, which keeps the model's own", designFlags[at])
	}
	if flags.Changed("epochs") && recipe.Epochs == 0 && recipe.Architecture == train.Adapter {
		return errors.New("training needs at least one epoch")
	}
	return nil
}

// recipe returns that of the run being resumed, or else the architecture's own, changed by the flags that were given.
func (p *program) recipe(job train.Job, given *pflag.FlagSet) (recipe train.Recipe, err error) {
	found := false
	if job.Resume {
		if recipe, found, err = train.Saved(p.store, job.Name); err != nil {
			return recipe, err
		}
	}
	switch {
	case found:
	case given.Changed("arch"):
		recipe = train.DefaultRecipe(job.Recipe.Architecture)
	case slices.ContainsFunc(publishedFlags, given.Changed) || train.Published(p.store, job.Recipe.From):
		recipe = train.DefaultRecipe(train.MaskedConv)
	default:
		recipe = train.DefaultRecipe(train.Adapter)
	}
	var flags pflag.FlagSet
	addRecipeFlags(&flags, &recipe)
	given.Visit(func(flag *pflag.Flag) {
		if flags.Lookup(flag.Name) != nil {
			err = errors.Join(err, flags.Set(flag.Name, flag.Value.String()))
		}
	})
	return recipe, err
}
