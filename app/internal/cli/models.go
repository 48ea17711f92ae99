package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/savefile"
	"descry/app/internal/settings"
	"descry/captioner"
	"descry/models"
	"descry/speech"
)

func (p *program) modelsCommand() *cobra.Command {
	var replace bool
	importing := subcommand("import NAME DIR", "Install a captioner, an encoder, PP-OCR or a Piper voice from a folder", cobra.ExactArgs(2),
		func(ctx context.Context, args []string) error { return p.importModel(ctx, args[0], args[1], replace) })
	importing.Flags().BoolVar(&replace, "replace", false, "let it take the place of a model of that name")

	command := &cobra.Command{Use: "models", Short: "List, download, choose and move models", RunE: needsCommand}
	command.AddCommand(
		subcommand("list", "List the models that are installed or can be downloaded", cobra.NoArgs, p.listModels),
		subcommand("pull [NAME]", "Download a model, or the default captioner, voice and sorter; mends a damaged one", cobra.ArbitraryArgs, p.pullModels),
		subcommand("remove NAME", "Delete a model", cobra.ExactArgs(1), p.removeModel),
		subcommand("use NAME", "Make a captioner or a voice the one to use", cobra.ExactArgs(1), p.useModel),
		subcommand("back", "Go back to the captioner that was in use before", cobra.NoArgs, func(ctx context.Context, _ []string) error {
			return p.useModel(ctx, []string{p.settings.Other(p.settings.Model)})
		}),
		importing,
		subcommand("export NAME DIR", "Write a model into a new folder, with a captioner as ONNX too", cobra.ExactArgs(2), p.exportModel),
	)
	return command
}

func (p *program) listModels(context.Context, []string) error {
	names, err := p.store.List()
	if err != nil {
		return err
	}
	var lines []string
	for _, name := range names {
		installed, err := p.store.Find(name)
		if err != nil {
			lines = append(lines, explain(err))
			continue
		}
		state := "installed"
		if strings.EqualFold(name, p.settings.Model) || strings.EqualFold(name, p.settings.Voice) {
			state = "installed and in use"
		}
		lines = append(lines, fmt.Sprintf("%s: %s, %s, %s.", name, installed.Role, state, narrator.Size(installed.Size())))
	}
	for _, listing := range models.Catalogue() {
		if !slices.Contains(names, listing.Name) {
			lines = append(lines, fmt.Sprintf("%s: %s, %s; a download of %s.", listing.Name, listing.Role, listing.Summary, narrator.Size(listing.Size())))
		}
	}
	return p.result(false, nil, strings.Join(append(lines, speech.ESpeakName+": voice, the system's own."), "\n"))
}

func (p *program) pullModels(ctx context.Context, names []string) (outcome error) {
	defaults := len(names) == 0
	if defaults {
		names = []string{models.DefaultVoice, models.DefaultCaptioner, models.Sorter}
	}
	for _, name := range names {
		listing, listed := models.Listed(name)
		if !listed {
			return fmt.Errorf("there is no model %s to download; `descry models list` names those that there are, and `descry models import` installs from a folder", name)
		}
		switch err := p.store.Pull(ctx, listing); {
		case ctx.Err() != nil:
			return err
		case err == nil:
			outcome = errors.Join(outcome, p.result(false, nil, listing.Name+" is installed and whole."))
		case defaults && listing.Role == models.Voice:
			p.tell(narrator.Trouble(err) + " Until then " + speech.PlainName + " will speak.")
		case defaults && listing.Name == models.Sorter:
			p.tell(narrator.Unsorted(err))
		default:
			p.tell(narrator.Trouble(err))
			outcome = errReported
		}
	}
	return outcome
}

func (p *program) removeModel(ctx context.Context, args []string) error {
	name, defaults := args[0], settings.Defaults()
	if err := p.store.Remove(ctx, name); err != nil {
		return err
	}
	named := func(chosen string) bool { return strings.EqualFold(name, chosen) }
	if slices.ContainsFunc([]string{p.settings.Model, p.settings.FormerModel, p.settings.Voice}, named) {
		err := p.changeSettings(ctx, func(s *settings.Settings) {
			for chosen, otherwise := range map[*string]string{&s.Model: defaults.Model, &s.FormerModel: "", &s.Voice: defaults.Voice} {
				if named(*chosen) {
					*chosen = otherwise
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return p.result(false, nil, "Removed "+name+".")
}

func (p *program) useModel(ctx context.Context, args []string) error {
	chosen := &models.Installed{Name: speech.ESpeakName, Role: models.Voice}
	var err error
	switch name := args[0]; {
	case speech.IsESpeak(name):
	case speech.IsDispatcher(name):
		chosen.Name = name
		_, err = speech.DispatcherVoices(ctx)
	case speech.IsSystem(name):
		chosen.Name = name
		_, err = speech.OpenVoice(p.store, name)
	default:
		err = p.fetching(ctx, func() (err error) {
			chosen, err = p.store.Find(name)
			return err
		})
	}
	if err != nil {
		return err
	}
	if chosen.Role == models.Encoder {
		return fmt.Errorf("%s is an encoder; give it to `descry train --encoder`", chosen.Name)
	}
	if chosen.Role == models.Reader {
		return fmt.Errorf("%s is a reader, and is used as soon as it is installed; --reader picks between several", chosen.Name)
	}
	err = p.changeSettings(ctx, func(s *settings.Settings) {
		if chosen.Role == models.Voice {
			s.Voice = chosen.Name
		} else {
			s.Use(chosen.Name)
		}
	})
	if err != nil {
		return err
	}
	return p.result(false, nil, fmt.Sprintf("The %s is now %s.", chosen.Role, chosen.Name))
}

func (p *program) importModel(ctx context.Context, name, dir string, replace bool) error {
	if err := models.CheckName(name); err != nil {
		return usage(err)
	}
	found, err := speech.Recognise(dir)
	if errors.Is(err, speech.ErrNoVoice) {
		found, err = captioner.Recognise(dir)
	}
	if errors.Is(err, captioner.ErrNoModel) {
		return fmt.Errorf("%s holds no model: it needs an export of Descry's, a SmolVLM, an encoder's one .safetensors file, PP-OCR's detector and recogniser, or a Piper voice", dir)
	} else if err != nil {
		return fmt.Errorf("the model in %s cannot be used: %w", dir, err)
	}
	if listing, listed := models.Listed(name); listed && listing.Role != found.Role || speech.IsSystem(name) || speech.IsDispatcher(name) {
		return fmt.Errorf("the name %s is kept for another kind of model; choose another", name)
	}
	found.Name, found.Replace = name, replace
	if err := p.store.Import(ctx, found); err != nil {
		return err
	}
	return p.result(false, nil, fmt.Sprintf("Installed the %s %s.", found.Role, name))
}

func (p *program) exportModel(ctx context.Context, args []string) error {
	installed, err := p.store.Find(args[0])
	if err != nil {
		return err
	}
	err = savefile.Folder(args[1], func(dir string) error {
		const asFloat32AndACopy = 3
		err := models.MakeRoom(dir, asFloat32AndACopy*installed.Size())
		if err == nil {
			err = installed.CopyTo(dir)
		}
		if err == nil && installed.Role == models.Captioner {
			err = captioner.Export(ctx, installed, dir)
		}
		return err
	})
	if err != nil {
		return err
	}
	return p.result(false, nil, fmt.Sprintf("Exported %s to %s.", installed.Name, narrator.Printable(args[1])))
}
