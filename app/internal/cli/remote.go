package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"descry/app/internal/action"
	"descry/app/internal/autostart"
	"descry/app/internal/hotkey"
	"descry/app/internal/ipc"
	"descry/app/internal/narrator"
	"descry/app/internal/settings"
)

func (p *program) sendCommand() *cobra.Command {
	var actions []string
	for _, act := range action.All() {
		actions = append(actions, fmt.Sprintf("%s: %s.", act, narrator.Purpose(act)))
	}
	const short = "Have the running desktop program do what a global key does"
	return &cobra.Command{
		Use: "send ACTION", Short: short, Long: short + ".\n\n" + strings.Join(actions, "\n"), Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			act, err := action.Parse(args[0])
			if err != nil {
				return usage(err)
			}
			_, err = ipc.Send(command.Context(), p.Folders, ipc.Message{Action: act})
			return err
		},
	}
}

func (p *program) lastCommand() *cobra.Command {
	return &cobra.Command{
		Use: "last", Short: "Print the running desktop program's last result", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			text, err := ipc.Send(command.Context(), p.Folders, ipc.Message{Last: true})
			if err != nil {
				return err
			}
			return p.result(false, nil, text)
		},
	}
}

// changeSettings has the running copy apply the change too.
func (p *program) changeSettings(ctx context.Context, change func(*settings.Settings)) error {
	if err := settings.Change(p.Folders, change); err != nil {
		return err
	}
	if _, err := ipc.Send(ctx, p.Folders, ipc.Message{Reload: true}); !errors.Is(err, ipc.ErrNotRunning) {
		return err
	}
	return nil
}

func (p *program) keysCommand() *cobra.Command {
	change := func(command *cobra.Command, keys hotkey.Bindings, said string) error {
		if err := p.changeSettings(command.Context(), func(s *settings.Settings) { s.Keys = keys }); err != nil {
			return err
		}
		return p.result(false, nil, said)
	}
	keys := &cobra.Command{
		Use: "keys", Short: "List the global keys, or change them", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var lines []string
			for _, act := range action.All() {
				lines = append(lines, fmt.Sprintf("%s: %s. As a command: descry send %s", narrator.Purpose(act), hotkey.Changed(p.settings.Keys)[act], act))
			}
			return p.result(false, nil, strings.Join(lines, "\n"))
		},
	}
	keys.AddCommand(&cobra.Command{
		Use: "set ACTION KEY", Short: "Give an action a key, such as ctrl+super+d, or none", Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			act, actErr := action.Parse(args[0])
			key, keyErr := hotkey.Parse(strings.Join(args[1:], " "))
			if err := errors.Join(actErr, keyErr); err != nil {
				return usage(err)
			}
			changes, err := p.settings.Keys.With(act, key)
			if err != nil {
				return err
			}
			return change(command, changes, narrator.KeyOf(act, key)+".")
		},
	}, &cobra.Command{
		Use: "reset", Short: "Go back to the default keys", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return change(command, nil, "The keys are the defaults again.")
		},
	})
	return keys
}

func (p *program) autostartCommand() *cobra.Command {
	return &cobra.Command{
		Use: "autostart [on|off]", Short: "Have the desktop program start at login, or not",
		ValidArgs: []string{"on", "off"}, Args: cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				if err := autostart.Set(args[0] == "on"); err != nil {
					return err
				}
			}
			return p.result(false, nil, narrator.AtLogin(autostart.On()))
		},
	}
}
