package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"descry/app/internal/narrator"
	"descry/app/internal/sources"
	"descry/speech"
)

// maxText, in bytes, is about two hours of speech.
const maxText = 100_000

func (p *program) sayCommand() *cobra.Command {
	var voice voicing
	command := &cobra.Command{
		Use: "say TEXT", Short: "Speak text, or standard input if TEXT is -", Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			text, err := p.textOf(args)
			if err != nil {
				return err
			}
			voice.aloud = voice.wav == ""
			if err = voice.open(command, p); err == nil {
				err = voice.say(command.Context(), text)
			}
			if err = errors.Join(err, voice.finish(command.Context())); errors.Is(voice.failure, speech.ErrNoDevice) {
				return errors.Join(err, p.result(false, nil, narrator.Printable(text)))
			}
			if err == nil && !voice.aloud && voice.recorded == nil {
				return errors.New("the text has nothing that can be spoken")
			}
			return err
		},
	}
	voice.addFlags(command)
	return command
}

func (p *program) textOf(args []string) (string, error) {
	text := strings.Join(args, " ")
	if text == sources.StandardInput {
		data, err := io.ReadAll(io.LimitReader(transform.NewReader(p.In, unicode.BOMOverride(transform.Nop)), maxText+1))
		if err != nil {
			return "", err
		}
		text = string(data)
	}
	if len(text) > maxText {
		return "", fmt.Errorf("the text is longer than the limit of %d bytes", maxText)
	}
	if text = strings.TrimSpace(text); text == "" {
		return "", usage(errors.New("there is no text to say"))
	}
	return text, nil
}
