package bpe

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"descry/models"
	"descry/models/modelstest"
)

func load(t *testing.T) *Tokenizer {
	t.Helper()
	tokenizer, err := Load(modelstest.File(t, models.DefaultCaptioner, "tokenizer.json"))
	modelstest.Must(t, err)
	return tokenizer
}

// peers/tokenizer_ids.py made the reference.
func TestIDsAreThoseOfTheTokenizersPackage(t *testing.T) {
	var reference map[string][]int
	modelstest.Must(t, json.Unmarshal([]byte(modelstest.Read(t, "testdata/ids.json")), &reference))
	tokenizer := load(t)
	for text, want := range reference {
		if got := tokenizer.Encode(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}

// Decode drops control tokens, so a text that came back whole had none.
func TestAnyTextComesBackWholeAndNeverAsAControlToken(t *testing.T) {
	tokenizer := load(t)
	parts := rapid.SliceOf(rapid.SampledFrom([]string{"<end_of_utterance>", "<image>", " ", "  ", "\n", "é", "7", "dog", "'s", "👍🏽", "語", "."}))
	modelstest.Property(t, func(t *rapid.T) {
		text := strings.Join(parts.Draw(t, "parts"), "")
		if got := tokenizer.Decode(tokenizer.Encode(text)); got != text {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}
