package siglip

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
)

// Tokenizer is SigLIP's unigram model. It is for Descry's own sentences: lower-case words, with no punctuation.
type Tokenizer map[string]piece

type piece struct {
	id    int64
	score float64
}

// LoadTokenizer reads a tokenizer.json.
func LoadTokenizer(path string) (Tokenizer, error) {
	var file struct{ Model struct{ Vocab [][2]any } }
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil || len(file.Model.Vocab) != Vocabulary {
		return nil, errors.Join(errors.New("tokenizer.json is not SigLIP's"), err)
	}
	pieces := Tokenizer{}
	for id, entry := range file.Model.Vocab {
		text, _ := entry[0].(string)
		score, _ := entry[1].(float64)
		pieces[text] = piece{int64(id), score}
	}
	return pieces, nil
}

// Encode returns SentenceLength ids: the likeliest pieces, and then end tokens.
func (t Tokenizer) Encode(sentence string) []int64 {
	const end = 1
	type split struct {
		ids   []int64
		score float64
	}
	text := "▁" + strings.ReplaceAll(sentence, " ", "▁")
	best := map[int]split{0: {}} // for each length of the text
	for to := 1; to <= len(text); to++ {
		for from := range to {
			before, reached := best[from]
			last, known := t[text[from:to]]
			if rival, found := best[to]; reached && known && (!found || before.score+last.score > rival.score) {
				best[to] = split{append(slices.Clip(before.ids), last.id), before.score + last.score}
			}
		}
	}
	ids := slices.Repeat([]int64{end}, SentenceLength)
	copy(ids[:SentenceLength-1], best[len(text)].ids)
	return ids
}
