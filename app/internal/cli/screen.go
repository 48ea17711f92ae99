package cli

import (
	"context"
	"errors"
	"image/png"
	"iter"
	"os"
	"time"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/savefile"
	"descry/app/internal/screen"
	"descry/app/internal/sources"
)

// capturing is one run of `descry screen`.
type capturing struct {
	describing
	target      screen.Target
	read, watch bool
	delay       float64
	save        string
	// last is what watching last said.
	last string
}

func (p *program) screenCommand() *cobra.Command {
	c := &capturing{describing: describing{viewing: viewing{program: p}}}
	c.load, c.view = c.loadModel, c.tellOf
	var target string
	command := &cobra.Command{
		Use: "screen", Short: "Describe a window, the screen or the clipboard", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			c.target, err = screen.ParseTarget(target)
			if err := errors.Join(err, c.check(command), c.checkOwn()); err != nil {
				return usage(err)
			}
			if c.save != "" {
				if err := savefile.Check(c.save); err != nil {
					return err
				}
			}
			return c.run(command, c.sights(command.Context()))
		},
	}
	flags := command.Flags()
	flags.StringVar(&target, "target", string(screen.Window), "`WHAT` to look at: window, screen, pointer, focus, clipboard or X,Y,W,H")
	flags.BoolVar(&c.read, "read", false, "give all its text, and no description")
	flags.BoolVar(&c.watch, "watch", false, "go on, and describe it again whenever it has changed and settled")
	flags.Float64Var(&c.delay, "delay", 0, "wait so many `SECONDS` first, to let you switch windows")
	flags.StringVar(&c.save, "save", "", "save what was captured as a PNG `FILE`")
	c.addFlags(command)
	return command
}

func (c *capturing) checkOwn() error {
	if inRange := c.delay >= 0 && c.delay <= 3600; !inRange {
		return errors.New("the delay must be from 0 to 3600 seconds")
	}
	if c.watch && (c.target.Kind == screen.Clipboard || c.save != "" || c.voice.wav != "") {
		return errors.New("--watch cannot be used with the clipboard, --save or --wav")
	}
	return nil
}

func (c *capturing) sights(ctx context.Context) iter.Seq[sight] {
	asking := func() {
		if c.tell(narrator.DialogWaiting); c.queue != nil {
			c.queue.Append(narrator.DialogWaiting)
		}
	}
	shots := screen.Watch(ctx, c.target, asking)
	if !c.watch {
		shots = func(yield func(*screen.Shot, error) bool) { yield(screen.Capture(ctx, c.target, asking)) }
	}
	return func(yield func(sight) bool) {
		select {
		case <-time.After(time.Duration(c.delay * float64(time.Second))):
		case <-ctx.Done():
			return
		}
		for shot, err := range shots {
			seen := sight{Subject: &narrator.Subject{Path: string(c.target.Kind)}, err: err}
			if err == nil && shot.Paths != nil {
				c.files(sources.Expand(ctx, shot.Paths))(yield)
				return
			} else if err == nil {
				seen.Subject, seen.err = narrator.SubjectOf(shot)
			}
			if !yield(seen) {
				return
			}
		}
	}
}

func (c *capturing) tellOf(ctx context.Context, subject *narrator.Subject, say func(string)) (result narrator.Result, err error) {
	if c.save != "" {
		if err := savefile.Write(c.save, func(file *os.File) error { return png.Encode(file, subject.Picture.Image) }); err != nil {
			return result, err
		}
	}
	hear := say
	if c.watch {
		hear = func(string) {} // It is not yet known to be new.
	}
	if c.read {
		result, err = subject.Read(c.model, c.model.Look(subject.Picture.Image).Read(ctx), hear)
	} else {
		result, err = c.describe(ctx, subject, hear)
	}
	if err != nil || !c.watch {
		return result, err
	}
	if result.Speech == c.last {
		return result, errNothingNew
	}
	if c.last = result.Speech; c.queue != nil {
		c.queue.Stop()
	}
	say(result.Speech)
	return result, nil
}
