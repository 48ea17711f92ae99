package speech

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-ole/go-ole"

	"descry/models/win32"
)

// PlainName is what Plain is called in a message.
const PlainName = "a system voice"

var plainVoices = []Voice{sapi{}, ESpeak{}}

// SystemVoices returns the names of the voices that need no download. It may take a moment.
func SystemVoices(ctx context.Context) []string {
	others, _ := win32.WithCOM(ctx, func(c *win32.Chain) (names []string) { // There may be none.
		for _, token := range sapiTokens(c, c.Automate("SAPI.SpVoice"), "") {
			names = append(names, SAPIName+":"+c.Invoke(token, "GetDescription").ToString())
		}
		return names
	})
	return append(others, ESpeakName)
}

// sapi is a voice by its description. With none it is an English one, and the user's own if that is English.
type sapi struct{ description string }

func openSAPI(name string) (Voice, error) {
	_, description, _ := strings.Cut(name, ":")
	voice := sapi{description}
	if _, err := voice.Synthesise(context.Background(), "a", NormalRate); err != nil {
		return nil, err
	}
	return voice, nil
}

func sapiTokens(c *win32.Chain, engine *ole.IDispatch, required string) (tokens []*ole.IDispatch) {
	all := c.Invoke(engine, "GetVoices", required, "").ToIDispatch()
	for i := range int32(c.Invoke(all, "Count").Val) {
		tokens = append(tokens, c.Invoke(all, "Item", i).ToIDispatch())
	}
	return tokens
}

func (s sapi) choose(c *win32.Chain, engine *ole.IDispatch) {
	named := func(description string) func(*ole.IDispatch) bool {
		return func(token *ole.IDispatch) bool {
			return strings.EqualFold(c.Invoke(token, "GetDescription").ToString(), description)
		}
	}
	if s.description != "" {
		all := sapiTokens(c, engine, "")
		if at := slices.IndexFunc(all, named(s.description)); at >= 0 {
			c.Set(engine, "Voice", all[at])
		} else if c.Err == nil {
			c.Err = fmt.Errorf("%s is not installed", s.description)
		}
		return
	}
	own := c.Invoke(c.Invoke(engine, "Voice").ToIDispatch(), "GetDescription").ToString()
	english := append(sapiTokens(c, engine, "Language=409"), sapiTokens(c, engine, "Language=809")...)
	if len(english) > 0 && !slices.ContainsFunc(english, named(own)) {
		c.Set(engine, "Voice", english[0])
	}
}

func (s sapi) Synthesise(ctx context.Context, text string, rate Rate) (Sound, error) {
	if err := rate.Check(); err != nil {
		return nil, err
	}
	// Its rate of 10 is three times the normal one.
	const fastest, mono22kHz16Bit, notXML = 3, 22, 16
	own := min(rate, fastest)
	data, err := win32.WithCOM(ctx, func(c *win32.Chain) []byte {
		engine, stream := c.Automate("SAPI.SpVoice"), c.Automate("SAPI.SpMemoryStream")
		s.choose(c, engine)
		c.Set(c.Invoke(stream, "Format").ToIDispatch(), "Type", int32(mono22kHz16Bit))
		c.Set(engine, "AllowAudioOutputFormatChangesOnNextSet", false)
		c.Set(engine, "AudioOutputStream", stream)
		c.Set(engine, "Rate", int32(math.Round(10*math.Log(float64(own))/math.Log(fastest))))
		c.Invoke(engine, "Speak", text, int32(notXML))
		if samples := c.Invoke(stream, "GetData").ToArray(); samples != nil {
			return samples.ToByteArray()
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the Windows voice failed: %w", err)
	}
	sound := make(Sound, len(data)/2)
	for i := range sound {
		sound[i] = float32(int16(binary.LittleEndian.Uint16(data[2*i:]))) / math.MaxInt16
	}
	return sound.atRate(rate / own), nil
}

func (sapi) Close() error { return nil }
