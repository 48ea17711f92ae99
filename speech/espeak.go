package speech

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"

	"github.com/go-audio/wav"

	"descry/models/helper"
)

// ESpeak is the system's espeak-ng, which needs no download. It runs as a
// separate program, since linking it would put Descry under the GPL.
type ESpeak struct{}

const (
	wordsPerMinute = 175
	// espeakFastest is as far as espeak-ng goes in every build. The rest is done by stretching.
	espeakFastest Rate = 2.5
)

// Synthesise speaks English.
func (ESpeak) Synthesise(ctx context.Context, text string, rate Rate) (Sound, error) {
	if err := rate.Check(); err != nil {
		return nil, err
	}
	own := min(rate, espeakFastest)
	data, err := espeak(ctx, text, "--stdout", "-v", "en", "-s", fmt.Sprint(int(own*wordsPerMinute)))
	if err != nil || len(data) == 0 {
		return nil, err
	}
	decoded, err := wav.NewDecoder(bytes.NewReader(data)).FullPCMBuffer()
	if err != nil {
		return nil, fmt.Errorf("reading espeak-ng's sound: %w", err)
	}
	samples := make([]float32, len(decoded.Data))
	for i, value := range decoded.Data {
		samples[i] = float32(value) / math.MaxInt16
	}
	return resampled(samples, decoded.Format.SampleRate).atRate(rate / own), nil
}

// Close does nothing.
func (ESpeak) Close() error { return nil }

func espeak(ctx context.Context, text string, options ...string) ([]byte, error) {
	command := helper.Command(ctx, "espeak-ng", append(options, "-b", "1", "--stdin")...)
	// Text goes on standard input, where a leading hyphen is no option. Two brackets would start phoneme codes.
	command.Stdin = strings.NewReader(strings.ReplaceAll(text, "[", "[ ") + "\n")
	// It looks for a sound server even when it plays nothing, and that server may be on another machine.
	command.Env = append(command.Environ(), "PULSE_SERVER=unix:"+os.DevNull)
	output, err := command.Output()
	switch failure, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case exited:
		return nil, fmt.Errorf("espeak-ng failed: %s", bytes.TrimSpace(failure.Stderr))
	case err != nil:
		return nil, fmt.Errorf("every voice needs the program espeak-ng, which did not start: %w", err)
	}
	return output, nil
}
