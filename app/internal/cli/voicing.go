package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"descry/app/internal/narrator"
	"descry/app/internal/savefile"
	"descry/speech"
)

// voicing is how a command's results are spoken: aloud, into a file, both or neither.
type voicing struct {
	aloud     bool
	wav, name string
	rate      float64

	program  *program
	voice    speech.Voice
	recorded speech.Sound
	failure  error // the first, from the queue
}

func (v *voicing) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&v.wav, "wav", "", "save the speech as a WAV `FILE`")
	command.Flags().StringVar(&v.name, "voice", "", "the `NAME` of a voice, espeak-ng, speech-dispatcher or, on Windows, sapi")
	command.Flags().Float64Var(&v.rate, "rate", 0, "speak `N` times as fast as normal, from 0.5 to 6")
}

func (v *voicing) open(command *cobra.Command, p *program) error {
	if v.program = p; !command.Flags().Changed("rate") {
		v.rate = float64(p.settings.Rate)
	}
	if err := speech.Rate(v.rate).Check(); err != nil || !v.aloud && v.wav == "" {
		return usage(err)
	}
	if v.wav != "" {
		if err := savefile.Check(v.wav); err != nil {
			return err
		}
	}
	var speaker speech.Speaker
	name, volume := cmp.Or(v.name, p.settings.Voice), p.settings.Loudness()
	output := speech.Output(&speaker)
	if speech.IsDispatcher(name) {
		if v.name != "" && v.wav != "" {
			return usage(errors.New("speech-dispatcher's voices cannot be saved to a file"))
		}
		output, name = speech.Dispatcher{Voice: name, Rate: speech.Rate(v.rate), Volume: volume}, speech.ESpeakName
	}
	speaker.SetVolume(volume)
	if speaker.SetRate(speech.Rate(v.rate)); v.aloud {
		var once sync.Once
		p.queue = speech.NewQueue(output, func(err error) { once.Do(func() { v.failure = err }) })
	}

	open := func() (err error) {
		v.voice, err = speech.OpenVoice(p.store, name)
		return err
	}
	var err error
	if v.name != "" || p.yes {
		err = p.fetching(command.Context(), open)
	} else {
		err = open()
	}
	if err != nil && v.name == "" && command.Context().Err() == nil {
		p.tell(explain(err) + "\nSpeaking with " + speech.PlainName + ".")
		v.voice, err = speech.Plain{}, nil
	}
	speaker.SetVoice(v.voice)
	return err
}

func (v *voicing) say(ctx context.Context, text string) error {
	if v.aloud {
		v.program.queue.Append(text)
	}
	if v.wav == "" {
		return nil
	}
	sound, err := speech.Record(ctx, v.voice, text, speech.Rate(v.rate))
	v.recorded = append(v.recorded, sound...)
	return err
}

// finish waits for the speech to end. Having no sound device is reported, and is no failure: the text was given.
func (v *voicing) finish(ctx context.Context) (err error) {
	if queue := v.program.queue; queue != nil {
		if err = queue.Wait(ctx); err != nil {
			queue.Stop()
			err = errors.Join(err, queue.Wait(context.WithoutCancel(ctx)))
		}
		if errors.Is(v.failure, speech.ErrNoDevice) {
			v.program.tell(narrator.Trouble(v.failure))
		} else {
			err = errors.Join(err, v.failure)
		}
	}
	if v.recorded != nil && ctx.Err() == nil {
		err = errors.Join(err, savefile.Write(v.wav, func(file *os.File) error { return v.recorded.WriteWAV(file) }))
	}
	if v.voice != nil {
		err = errors.Join(err, v.voice.Close())
	}
	return err
}
