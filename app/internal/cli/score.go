package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/savefile"
	"descry/captioner/dataset"
	"descry/captioner/metrics"
	"descry/captioner/train"
	"descry/models/onnx"
)

const scoresAsJSONHelp = "print the scores as JSON"

func (p *program) scoreCommand() *cobra.Command {
	var candidates, references string
	var asJSON bool
	command := &cobra.Command{
		Use: "score --candidates FILE --references FILE", Short: "Score captions against people's own, in COCO's JSON layouts", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if candidates == "" || references == "" {
				return usage(errors.New("scoring needs --candidates and --references"))
			}
			items, err := metrics.ReadItems(candidates, references)
			if err != nil {
				return err
			}
			scores, err := metrics.Score(items)
			if err != nil {
				return err
			}
			return p.result(asJSON, scores, narrator.Scores(scores))
		},
	}
	command.Flags().StringVar(&candidates, "candidates", "", "a `FILE` with one caption for each picture")
	command.Flags().StringVar(&references, "references", "", "a `FILE` of captions to judge them by")
	command.Flags().BoolVar(&asJSON, "json", false, scoresAsJSONHelp)
	return command
}

// evaluating is one run of `descry eval`.
type evaluating struct {
	*program
	train.Evaluation
	data, captions string
	asJSON         bool
}

func (p *program) evalCommand() *cobra.Command {
	e := &evaluating{program: p, Evaluation: train.Evaluation{Store: p.store}}
	var splitName, device string
	var cacheLimit gigabytes
	command := &cobra.Command{
		Use: "eval --data PATH", Short: "Caption a data set's pictures, and score the captions", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if e.data == "" {
				return usage(errors.New("evaluation needs --data"))
			}
			var split dataset.Split
			if e.Device, err = onnx.ParseDevice(device); err == nil && splitName != "" {
				split, err = dataset.ParseSplit(splitName)
			}
			if err := errors.Join(err, checkBeam(command, e.Beam), cacheLimit.check()); err != nil {
				return usage(err)
			}
			e.Model, e.CacheLimit = cmp.Or(e.Model, p.settings.Model), cacheLimit.bytes()
			return e.run(command.Context(), split)
		},
	}
	flags := command.Flags()
	flags.StringVar(&e.data, "data", "", dataHelp)
	flags.StringVar(&splitName, "split", "", "the `SPLIT`: train, validation, test or all; the default is the one that the set holds out, or all")
	flags.StringVar(&e.Model, "model", "", "the `NAME` of a captioner")
	flags.IntVar(&e.Beam, "beam", 0, beamHelp)
	flags.StringVar(&device, "device", "auto", deviceHelp)
	flags.StringVar(&e.captions, "captions", "", "save each picture's caption in a JSON `FILE`")
	flags.BoolVar(&e.asJSON, "json", false, scoresAsJSONHelp)
	cacheLimit.addFlag(flags)
	return command
}

func (e *evaluating) run(ctx context.Context, split dataset.Split) error {
	set, err := dataset.Load(e.data)
	if err == nil && e.captions != "" {
		err = savefile.Check(e.captions)
	}
	if err != nil {
		return err
	}
	split = cmp.Or(split, set.HeldOut())
	if e.Examples = set.In(split); len(e.Examples) == 0 {
		return fmt.Errorf("the data has no pictures in the %s split", split)
	}
	watching := &watcher{program: e.program}
	e.Observer = watching
	for _, skipped := range set.Skipped {
		watching.Skipped(skipped)
	}
	var result train.Result
	err = e.fetching(ctx, func() (err error) {
		result, err = e.Run(ctx)
		return err
	})
	if err == nil && e.captions != "" {
		err = savefile.Write(e.captions, func(file *os.File) error { return json.NewEncoder(file).Encode(result.Captions) })
	}
	if err != nil {
		return err
	}
	e.tell(fmt.Sprintf("Scored %s on the split %q, with %d skipped.", e.Model, split, watching.skipped))
	return e.result(e.asJSON, result.Scores, narrator.Scores(result.Scores))
}
