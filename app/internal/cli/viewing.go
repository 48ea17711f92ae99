package cli

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/sources"
	"descry/captioner"
	"descry/models/onnx"
)

// viewing is one run of a command that says something of each of some pictures.
type viewing struct {
	*program
	options captioner.Options
	voice   voicing
	asJSON  bool

	// load is called for the first good picture, so that a wrong path is refused at once. unload frees what it loaded.
	load    func(ctx context.Context) error
	unload  func() error
	unready error
	view    func(ctx context.Context, subject *narrator.Subject, say func(string)) (narrator.Result, error)
}

// errNothingNew is from a view that has nothing to say.
var errNothingNew = errors.New("nothing new")

const deviceHelp = "the `DEVICE`: auto, cpu, webgpu, cuda[:N], directml or coreml"

func (v *viewing) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&v.asJSON, "json", false, "print a line of JSON for each picture")
	flags.StringVar(&v.options.Device, "device", "auto", deviceHelp)
	flags.StringVar(&v.options.Reader, "reader", "", "the `NAME` of a reader, or tesseract")
	flags.BoolVar(&v.voice.aloud, "speak", false, "say it aloud")
	v.voice.addFlags(command)
}

// sight is a picture, or why its path gives none.
type sight struct {
	*narrator.Subject
	err error
	// result is nil unless it has been worked out ahead.
	result *narrator.Result
}

func (v *viewing) sightOf(source sources.Source, oneOfMany bool) sight {
	started := time.Now()
	photo, err := source.Open(v.In)
	return sight{Subject: &narrator.Subject{Path: source.Path, Picture: photo, OneOfMany: oneOfMany, Decoding: time.Since(started)}, err: err}
}

// ready loads the models, once.
func (v *viewing) ready(ctx context.Context) error {
	if v.unload == nil && v.unready == nil {
		v.unready = v.load(ctx)
	}
	return v.unready
}

// files opens each source in its turn.
func (v *viewing) files(all []sources.Source) iter.Seq[sight] {
	return func(yield func(sight) bool) {
		for _, source := range all {
			if !yield(v.sightOf(source, len(all) > 1)) {
				return
			}
		}
	}
}

func (v *viewing) run(command *cobra.Command, all iter.Seq[sight]) error {
	ctx := command.Context()
	if _, err := onnx.ParseDevice(v.options.Device); err != nil {
		return usage(err)
	}
	err := v.voice.open(command, v.program)
	if err == nil {
		err = v.viewAll(ctx, all)
	}
	if err != nil && !errors.Is(err, errReported) && v.queue != nil && ctx.Err() == nil {
		v.queue.Append(explain(err))
	}
	if v.unload != nil {
		err = errors.Join(err, v.unload())
	}
	if unspoken := v.voice.finish(ctx); unspoken != nil && ctx.Err() == nil {
		v.tell(explain(unspoken))
		return cmp.Or(err, errReported)
	}
	return cmp.Or(err, ctx.Err())
}

func (v *viewing) viewAll(ctx context.Context, all iter.Seq[sight]) (outcome error) {
	var unsaid error
	say := func(passage string) {
		if unsaid == nil {
			unsaid = v.voice.say(ctx, passage)
		}
	}
	for source := range all {
		var result narrator.Result
		err := source.err
		if source.result != nil {
			result = *source.result
		} else if err == nil {
			if err := v.ready(ctx); err != nil {
				return errors.Join(err, v.failure(source.Path, explain(err)))
			}
			result, err = v.view(ctx, source.Subject, say)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errNothingNew):
			err = nil
		case err == nil:
			err = v.result(v.asJSON, result, result.Speech)
		default:
			said := narrator.Unreadable(source.Path, err)
			v.tell(said)
			say(said)
			outcome, err = errReported, v.failure(source.Path, said)
		}
		if err = errors.Join(err, unsaid); err != nil {
			return err
		}
	}
	return outcome
}

func (v *viewing) failure(path, sentence string) error {
	if !v.asJSON {
		return nil
	}
	return v.result(true, narrator.Failure{Source: path, Error: sentence}, "")
}

// openCaptioner loads the captioner and, if it is to sort, the sorter. Lacking that is only a warning.
func (v *viewing) openCaptioner(ctx context.Context, sorting bool) (model *captioner.Captioner, err error) {
	v.options.Model = cmp.Or(v.options.Model, v.settings.Model)
	err = v.fetching(ctx, func() (err error) {
		model, err = captioner.Open(ctx, v.store, v.options)
		return err
	})
	if err != nil {
		return nil, err
	}
	if v.unload = model.Close; model.DeviceReason() != "" {
		v.tell(narrator.DeviceChosen(model.Device(), model.DeviceReason()))
	}
	if sorting {
		if err := v.fetching(ctx, func() error { return model.Prepare(ctx) }); err != nil && ctx.Err() == nil {
			v.tell(narrator.Unsorted(err) + remedy(err))
		}
	}
	return model, ctx.Err()
}
