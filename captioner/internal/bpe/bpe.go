// Package bpe is SmolVLM's tokenizer: byte-level pair encoding, with each digit on its own.
package bpe

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokenizer turns text into token ids and back.
type Tokenizer struct {
	ids     map[string]int // by a token's raw bytes
	texts   map[int]string
	ranks   map[[2]string]int
	control map[string]int
}

// Load reads a tokenizer.json.
func Load(path string) (*Tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Added []struct {
			ID      int
			Content string
		} `json:"added_tokens"`
		Model struct {
			Type   string
			Vocab  map[string]int
			Merges [][2]string
		}
	}
	if err = json.Unmarshal(data, &file); err == nil && file.Model.Type != "BPE" {
		err = errors.New("it is not a byte-pair tokenizer")
	}
	if err != nil {
		return nil, fmt.Errorf("reading tokenizer.json: %w", err)
	}
	t := &Tokenizer{
		ids: make(map[string]int, len(file.Model.Vocab)), texts: make(map[int]string, len(file.Model.Vocab)),
		ranks: make(map[[2]string]int, len(file.Model.Merges)), control: map[string]int{},
	}
	for token, id := range file.Model.Vocab {
		raw := rawBytes(token)
		t.ids[raw], t.texts[id] = id, raw
	}
	for rank, pair := range file.Model.Merges {
		t.ranks[[2]string{rawBytes(pair[0]), rawBytes(pair[1])}] = rank
	}
	for _, token := range file.Added {
		t.control[token.Content] = token.ID
		delete(t.texts, token.ID)
	}
	return t, nil
}

// Control returns the id of a control token, such as <end_of_utterance>.
func (t *Tokenizer) Control(name string) (int, error) {
	id, found := t.control[name]
	if !found {
		return 0, fmt.Errorf("the tokenizer has no %s", name)
	}
	return id, nil
}

// Encode treats all of text as text: it never gives a control token.
func (t *Tokenizer) Encode(text string) []int {
	var ids []int
	for _, run := range digitOrRest.FindAllString(text, -1) {
		for run != "" {
			word := firstWord(run)
			ids, run = append(ids, t.merge(word)...), run[len(word):]
		}
	}
	return ids
}

// Decode leaves out control tokens, and any character that is cut in half.
func (t *Tokenizer) Decode(ids []int) string {
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(t.texts[id])
	}
	return strings.ToValidUTF8(text.String(), "")
}

const space = `\t-\r\x{85}\p{Z}`

var (
	digitOrRest = regexp.MustCompile(`\pN|\PN+`)
	gpt2Word    = regexp.MustCompile(`^(?:'(?:[stmd]|re|ve|ll)| ?\pL+| ?\pN+| ?[^` + space + `\pL\pN]+|[` + space + `]+)`)
)

// firstWord applies GPT-2's pattern, in which a run of spaces leaves its last to the next word.
func firstWord(text string) string {
	word := gpt2Word.FindString(text)
	if last, size := utf8.DecodeLastRuneInString(word); unicode.IsSpace(last) && size < len(word) && len(word) < len(text) {
		return word[:len(word)-size]
	}
	return word
}

// merge joins a word's bytes, the earliest-learned pair first.
func (t *Tokenizer) merge(word string) []int {
	var pieces []string
	for i := range len(word) {
		if _, known := t.ids[word[i:i+1]]; known { // the vocabulary lacks a few control bytes
			pieces = append(pieces, word[i:i+1])
		}
	}
	for {
		at, lowest := -1, math.MaxInt
		for i := 1; i < len(pieces); i++ {
			if rank, found := t.ranks[[2]string{pieces[i-1], pieces[i]}]; found && rank < lowest {
				at, lowest = i, rank
			}
		}
		if at < 0 {
			break
		}
		pieces = slices.Replace(pieces, at-1, at+1, pieces[at-1]+pieces[at])
	}
	ids := make([]int, len(pieces))
	for i, piece := range pieces {
		ids[i] = t.ids[piece]
	}
	return ids
}

// unprintable lists the bytes that the file writes as the characters from U+0100 on.
var unprintable = func() (bytes []byte) {
	for b := range 256 {
		if b == ' ' || !unicode.IsPrint(rune(b)) {
			bytes = append(bytes, byte(b))
		}
	}
	return bytes
}()

func rawBytes(token string) string {
	raw := make([]byte, 0, len(token))
	for _, r := range token {
		if moved := int(r) - 256; moved >= 0 && moved < len(unprintable) {
			r = rune(unprintable[moved])
		}
		raw = append(raw, byte(r))
	}
	return string(raw)
}
