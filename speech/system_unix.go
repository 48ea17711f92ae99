//go:build unix

package speech

import (
	"context"
	"errors"
)

// PlainName is what Plain is called in a message.
const PlainName = ESpeakName

var plainVoices = []Voice{ESpeak{}}

// SystemVoices returns the names of the voices that need no download. It may take a moment.
func SystemVoices(ctx context.Context) []string {
	others, _ := DispatcherVoices(ctx) // It need not be installed.
	return append([]string{ESpeakName}, others...)
}

func openSAPI(string) (Voice, error) { return nil, errors.New("only Windows has SAPI voices") }
