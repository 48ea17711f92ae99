package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"descry/app/internal/narrator"
	"descry/captioner/train"
)

// gigabytes is the limit on cached features.
type gigabytes float64

func (g *gigabytes) addFlag(flags *pflag.FlagSet) {
	flags.Float64Var((*float64)(g), "cache-limit", train.DefaultCacheLimit/1e9, "keep at most `N` gigabytes of pictures' features")
}

func (g *gigabytes) check() error {
	if *g >= 0 && *g <= 1e6 {
		return nil
	}
	return errors.New("the cache limit must be from 0 to a million gigabytes")
}

func (g *gigabytes) bytes() int64 { return int64(*g * 1e9) }

func (p *program) cacheCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "cache", Short: "Say how much the features cached for training take up", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return p.reportCache() },
	}
	command.AddCommand(&cobra.Command{
		Use: "clear", Short: "Delete the cached features; training makes them again", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.Join(train.ClearCache(p.store), p.reportCache()) },
	})
	return command
}

func (p *program) reportCache() error {
	size, err := train.CacheSize(p.store)
	if err != nil {
		return err
	}
	return p.result(false, nil, "Cached features take up "+narrator.Size(size)+".")
}
