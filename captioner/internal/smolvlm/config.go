package smolvlm

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"descry/captioner/internal/graph"
	"descry/captioner/internal/siglip"
)

// maxPositions bounds the prompt and the answer together.
const maxPositions = 1024

// Config gives the model's sizes, under the names that config.json uses.
type Config struct {
	Vision  siglip.Config `json:"vision_config"`
	Text    TextConfig    `json:"text_config"`
	Shuffle graph.Dim     `json:"scale_factor"`
}

// TextConfig gives the decoder's sizes.
type TextConfig struct {
	Vocabulary   graph.Dim `json:"vocab_size"`
	Width        graph.Dim `json:"hidden_size"`
	Intermediate graph.Dim `json:"intermediate_size"`
	Heads        graph.Dim `json:"num_attention_heads"`
	KeyHeads     graph.Dim `json:"num_key_value_heads"`
	HeadSize     graph.Dim `json:"head_dim"`
	Layers       int       `json:"num_hidden_layers"`
	Epsilon      float32   `json:"rms_norm_eps"`
	RotaryBase   float64   `json:"rope_theta"`

	// spread is true while a decoder is built from spreadWeights.
	spread bool
}

// ReadConfig reads a config.json, and refuses sizes that no such model has.
func ReadConfig(path string) (Config, error) {
	var config Config
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err == nil && !config.plausible() {
		err = errors.New("its sizes are not those of a SmolVLM")
	}
	if err != nil {
		return Config{}, fmt.Errorf("reading config.json: %w", err)
	}
	return config, nil
}

func (c Config) plausible() bool {
	v, t := c.Vision, c.Text
	within := func(most graph.Dim, sizes ...graph.Dim) bool {
		return slices.Min(sizes) > 0 && slices.Max(sizes) <= most
	}
	return within(128, v.PatchSize, v.Heads, graph.Dim(v.Layers), t.Heads, t.KeyHeads, t.HeadSize, graph.Dim(t.Layers), c.Shuffle) &&
		within(1<<13, v.ImageSize, v.Width, v.Intermediate, t.Width, t.Intermediate, v.Grid()) &&
		within(1<<17, t.Vocabulary, c.Shuffle*c.Shuffle*v.Width) && v.Grid() <= 64 && t.RotaryBase > 0 &&
		v.Width%v.Heads == 0 && v.Grid()%c.Shuffle == 0 && t.Heads%t.KeyHeads == 0 && t.HeadSize%2 == 0
}
