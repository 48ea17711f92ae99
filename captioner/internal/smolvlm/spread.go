package smolvlm

import (
	"slices"
	"strings"

	"descry/captioner/internal/graph"
)

// spreadWeights gives the same logits from a decoder whose states and attention values stay spread throughout, as in QuaRot.
// Its 8-bit products then need no other care, and are twice as fast on a prompt as those with a scale for each block.
type spreadWeights struct{ graph.Weights }

// Load implements graph.Weights. A norm's gain cannot be turned, so it moves into the layers that follow it.
func (s spreadWeights) Load(name string, shape []int) ([]float32, error) {
	if len(shape) == 1 {
		return slices.Repeat([]float32{1}, shape[0]), nil
	}
	values, err := s.Weights.Load(name, shape)
	if err != nil {
		return nil, err
	}
	has := func(part string) bool { return strings.Contains(name, part) }
	if has("v_proj") || has("o_proj") || has("down_proj") {
		graph.SpreadColumns(values, shape[1])
	}
	norm := "model.text_model.norm.weight"
	switch layer, _, attends := strings.Cut(name, "self_attn."); {
	case has("down_proj"): // Its input is spread as it runs.
		return values, nil
	case has("o_proj"):
		return graph.SpreadRows(values), nil
	case attends:
		norm = layer + "input_layernorm.weight"
	case has("mlp."):
		layer, _, _ = strings.Cut(name, "mlp.")
		norm = layer + "post_attention_layernorm.weight"
	}
	gains, err := s.Weights.Load(norm, shape[1:])
	for row := range slices.Chunk(values, shape[1]) {
		for i, gain := range gains {
			row[i] *= gain
		}
	}
	return graph.SpreadRows(values), err
}
