package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/sources"
	"descry/captioner"
	"descry/captioner/things"
	"descry/models/onnx"
)

// teaching is one run of a command that looks at photos to learn from them.
type teaching struct {
	*program
	device string
}

func (t *teaching) withDevice(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&t.device, "device", "auto", deviceHelp)
	command.PreRunE = func(*cobra.Command, []string) error {
		_, err := onnx.ParseDevice(t.device)
		return usage(err)
	}
	return command
}

func (p *program) teachCommand() *cobra.Command {
	t, lesson := &teaching{program: p}, things.Lesson{New: true}
	command := t.withDevice(subcommand("teach NAME PATH...", "Learn the name of a pet or a belonging, from three photos or more", cobra.MinimumNArgs(2),
		func(ctx context.Context, args []string) error { return t.teach(ctx, lesson, args) }))
	command.Flags().StringVar(&lesson.Noun, "kind", "", "the `NOUN` for it, such as dog; the default comes from a caption")
	return command
}

func (p *program) thingsCommand() *cobra.Command {
	t := &teaching{program: p}
	change := func(said string, change func(*things.Book) error) error {
		if err := things.Change(p.Folders, change); err != nil {
			return err
		}
		return p.result(false, nil, said)
	}
	command := &cobra.Command{Use: "things", Short: "List and change what has been taught", RunE: needsCommand}
	command.AddCommand(
		subcommand("list", "List the taught things", cobra.NoArgs, p.listThings),
		t.withDevice(subcommand("add NAME PATH...", "Give a thing more photos", cobra.MinimumNArgs(2),
			func(ctx context.Context, args []string) error { return t.teach(ctx, things.Lesson{Known: true}, args) })),
		t.withDevice(subcommand("wrong NAME PATH", "Say that a picture does not show a thing", cobra.ExactArgs(2), t.deny)),
		subcommand("rename NAME NEW", "Give a thing another name", cobra.ExactArgs(2), func(_ context.Context, args []string) error {
			return change(narrator.Renamed(args[0], args[1]), func(book *things.Book) error { return book.Rename(args[0], args[1]) })
		}),
		subcommand("forget NAME", "Forget a thing", cobra.ExactArgs(1), func(_ context.Context, args []string) error {
			return change(narrator.Forgotten(args[0]), func(book *things.Book) error { return book.Forget(args[0]) })
		}),
	)
	return command
}

func (p *program) listThings(context.Context, []string) error {
	book, err := things.Load(p.Folders)
	if err == nil && len(book.Things) == 0 {
		p.tell("Nothing has been taught. To start, run: descry teach NAME PATH...")
	}
	for i := 0; i < len(book.Things) && err == nil; i++ {
		err = p.result(false, nil, narrator.Thing(book.Things[i]))
	}
	return err
}

// with loads the default captioner and the sorter for as long as use runs.
func (t *teaching) with(ctx context.Context, use func(narrator.Teacher) error) error {
	var model *captioner.Captioner
	err := t.fetching(ctx, func() (err error) {
		model, err = captioner.Open(ctx, t.store, captioner.Options{Device: t.device})
		return err
	})
	if err != nil {
		return err
	}
	if err = t.fetching(ctx, func() error { return model.Prepare(ctx) }); err == nil {
		err = use(narrator.Teacher{Model: model, Folders: t.Folders})
	}
	return errors.Join(err, model.Close())
}

func (p *program) open(source sources.Source) (*narrator.Subject, error) {
	photo, err := source.Open(p.In)
	return &narrator.Subject{Path: source.Path, Picture: photo}, err
}

func (t *teaching) teach(ctx context.Context, lesson things.Lesson, args []string) error {
	lesson.Name = args[0]
	all := sources.Expand(ctx, args[1:])
	book, err := things.Load(t.Folders)
	if err == nil {
		err = lesson.Check(book, len(all))
	}
	if errors.Is(err, things.ErrTaken) {
		return fmt.Errorf("%w. Choose another or, to give it these photos, run: descry things add NAME PATH", err)
	} else if err != nil {
		for _, source := range all {
			if source.Fault != nil {
				t.tell(narrator.Unreadable(source.Path, source.Fault))
			}
		}
		return err
	}
	return t.with(ctx, func(teacher narrator.Teacher) (unread error) {
		remarks, outcome, err := teacher.Teach(ctx, lesson, all, func(source sources.Source) (*narrator.Subject, error) {
			subject, err := t.open(source)
			if err != nil {
				unread = errReported
			}
			return subject, err
		})
		if t.tell(strings.Join(remarks, "\n")); err != nil {
			return err
		}
		return errors.Join(t.result(false, nil, outcome), unread)
	})
}

// one opens a path that must be a single picture.
func (p *program) one(ctx context.Context, path string) (*narrator.Subject, error) {
	all := sources.Expand(ctx, []string{path})
	if len(all) != 1 {
		return nil, usage(errors.New("this takes one picture"))
	}
	subject, err := p.open(all[0])
	if err != nil {
		p.tell(narrator.Unreadable(all[0].Path, err))
		return nil, errReported
	}
	return subject, nil
}

func (t *teaching) deny(ctx context.Context, args []string) error {
	subject, err := t.one(ctx, args[1])
	if err != nil {
		return err
	}
	return t.with(ctx, func(teacher narrator.Teacher) error {
		said, err := teacher.Deny(ctx, subject, args[0], false)
		if err != nil {
			return err
		}
		return t.result(false, nil, said)
	})
}
