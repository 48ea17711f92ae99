// Package cli is the console program. Results go to standard output, and progress and faults to standard error.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"descry/app/internal/corrections"
	"descry/app/internal/narrator"
	"descry/app/internal/release"
	"descry/app/internal/settings"
	"descry/captioner/things"
	"descry/models"
	"descry/speech"
)

// The exit statuses.
const (
	Done        = 0
	Failed      = 1
	WrongUsage  = 2
	Interrupted = 130
)

// Console is a command's surroundings.
type Console struct {
	In       io.Reader
	Out, Err io.Writer
	// Interactive means that a person can be asked, and Redraws that Err is a terminal.
	Interactive, Redraws bool
	Folders              models.Folders
	// Yield, if set, lowers the process's priority.
	Yield func() error
}

// program is one run of one command.
type program struct {
	Console
	store    *models.Store
	settings settings.Settings
	yes      bool
	// queue is nil unless the command speaks.
	queue *speech.Queue
	// overwritable is true while the terminal's last line is progress.
	overwritable bool
}

// usageError is a fault in the command line itself.
type usageError struct{ error }

func usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// errReported ends a command that has already said what failed.
var errReported = errors.New("reported")

// Run runs a command line, and returns its exit status.
func Run(ctx context.Context, console Console, args []string) int {
	p := &program{Console: console, store: models.NewStore(console.Folders)}
	var progress narrator.StoreProgress
	p.store.Report = func(step models.Progress) {
		said := progress.Next(step, time.Now())
		if p.tell(said); said != "" && p.queue != nil {
			p.queue.Aside(said)
		}
	}
	started := false
	root := p.rootCommand()
	root.PersistentPreRun = func(*cobra.Command, []string) {
		started = true
		var err error
		if p.settings, err = settings.Load(console.Folders); err != nil {
			p.tell(narrator.UsingDefaults(err))
		}
	}
	root.SetArgs(append([]string{}, args...))
	root.SetOut(console.Out)
	root.SetErr(console.Err)

	command, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return Done
	case misused || !started:
		p.tell(fmt.Sprintf("%s\nFor help, run: %s --help", narrator.Sentence(err.Error()), command.CommandPath()))
		return WrongUsage
	case ctx.Err() != nil:
		return Interrupted
	case !errors.Is(err, errReported):
		p.tell(explain(err))
	}
	return Failed
}

// Commands returns the tree of commands, from which the manual is made.
func Commands() *cobra.Command { return new(program).rootCommand() }

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "descry", Short: "Descry says what is in a picture, on your own machine.", Version: release.Version,
		SilenceErrors: true, SilenceUsage: true, CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		RunE: needsCommand,
	}
	root.PersistentFlags().BoolVarP(&p.yes, "yes", "y", false, "download what is missing without asking")
	root.AddCommand(p.describeCommand(), p.readCommand(), p.askCommand(), p.sayCommand(), p.modelsCommand(), p.trainCommand(), p.evalCommand(), p.scoreCommand(), p.cacheCommand(),
		p.screenCommand(), p.sendCommand(), p.lastCommand(), p.keysCommand(), p.autostartCommand(), p.doctorCommand(),
		p.teachCommand(), p.thingsCommand(), p.correctCommand(), p.correctionsCommand(), p.compareCommand(), p.backupCommand(), p.restoreCommand())
	return root
}

func subcommand(use, short string, args cobra.PositionalArgs, run func(context.Context, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(c *cobra.Command, args []string) error { return run(c.Context(), args) }}
}

func needsCommand(command *cobra.Command, args []string) error {
	var names []string
	for _, one := range command.Commands() {
		if one.IsAvailableCommand() {
			names = append(names, one.Name())
		}
	}
	if len(args) > 0 {
		return usage(fmt.Errorf("there is no command %q: use one of %s", args[0], strings.Join(names, ", ")))
	}
	return usage(fmt.Errorf("name a command: %s", strings.Join(names, ", ")))
}

func explain(err error) string { return narrator.Trouble(err) + remedy(err) }

// remedy is a sentence, after a space, on what to type next.
func remedy(err error) string {
	switch listing, fetchable := narrator.Fetchable(err); {
	case fetchable:
		return fmt.Sprintf(" To download its %s, run: descry models pull %s", narrator.Size(listing.Size()), listing.Name)
	case errors.Is(err, models.ErrNotInstalled):
		return " To hear which are, run: descry models list"
	case errors.Is(err, corrections.ErrNone):
		return " Give --data, or make one with: descry correct PATH CAPTION"
	case errors.Is(err, things.ErrNoNoun):
		return " Or say what it is with --kind."
	case errors.Is(err, models.ErrExists):
		return " Choose another name, or add --replace."
	}
	return ""
}

// tell writes a line of progress or trouble, if there is one.
func (p *program) tell(line string) {
	if line != "" {
		p.write(line + "\n")
	}
}

// write is for standard error, where a failure has nowhere to be reported.
func (p *program) write(text string) {
	if p.overwritable {
		text, p.overwritable = "\r\x1b[K"+text, false
	}
	_, _ = io.WriteString(p.Err, text)
}

// result writes text or, if asJSON, value on one line.
func (p *program) result(asJSON bool, value any, text string) error {
	p.write("")
	if asJSON {
		encoder := json.NewEncoder(p.Out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	_, err := fmt.Fprintln(p.Out, text)
	return err
}
