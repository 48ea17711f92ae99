package smolvlm

import (
	"slices"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// Course is what an adapter learns: to answer the request for a caption as some examples do.
//
// It acts on every linear layer of the decoder, but only from the request on. The picture is read
// by the base model alone, which halves the backward pass, and lets the checks share its cache.
type Course struct {
	Config
	Script
	Adapter graph.Adapter
	// Base has the frozen weights.
	Base graph.Weights
}

// PictureTokens is how many a picture becomes.
func (c Config) PictureTokens() graph.Dim {
	side := c.Vision.Grid() / c.Shuffle
	return side * side
}

// AdapterParameters lists an adapter's weights.
func (c Config) AdapterParameters(adapter graph.Adapter) []graph.Parameter {
	all := graph.Survey(func(g *graph.Graph) {
		g.Adapted(adapter, func() *graph.Value {
			return c.Text.Decode(g, g.Input("x", graph.Float32, 1, 1, c.Text.Width), func(int) graph.Past { return nil })
		})
	})
	return slices.DeleteFunc(all, func(p graph.Parameter) bool { return !graph.InAdapter(p.Name) })
}

// Build writes the loss for one picture's captions, and its gradients.
func (c *Course) Build(g *graph.Graph) {
	g.Learn(graph.InAdapter)
	text, length, tokens := c.Text, g.Symbol("length"), g.Symbol("tokens")
	embed := func(ids []int) *graph.Value {
		return text.Embed(graph.Constant(g, narrowed(ids), 1, graph.Dim(len(ids))))
	}
	opening := graph.Concat(1, embed(c.before), g.Input("picture", graph.Float32, 1, c.PictureTokens(), text.Width), embed(c.after))
	words := text.Embed(g.Input("words", graph.Int32, 1, length))
	forks := slices.Repeat([]graph.Fork{{Positions: g.Input("positions", graph.Int32, length), Mask: g.Input("mask", graph.Float32, length, length)}}, text.Layers)
	past := func(layer int) graph.Past { return &forks[layer] }

	text.Decode(g, opening, past)
	states := g.Adapted(c.Adapter, func() *graph.Value { return text.Decode(g, words, past) })
	logits := text.Logits(states.Rows().Gather(0, g.Input("predicting", graph.Int32, tokens)))
	loss := logits.CrossEntropy(g.Input("targets", graph.Int32, tokens, 1), g.Input("weights", graph.Float32, tokens, 1))
	g.Output("loss", loss)
	g.Differentiate(loss)
}

// Inputs lays out the request once, and after it each answer, which sees the request and not the others. Each has its weight in the loss.
func (c *Course) Inputs(picture []float32, answers [][]int, weights []float32) onnx.Tensors {
	words, opened := slices.Clone(c.request), len(c.before)+int(c.PictureTokens())+len(c.after)
	asked := len(words)
	var positions, predicting, targets []int
	var shares []float32
	starts := make([]int, asked) // where each token's answer starts
	for i := range asked {
		positions = append(positions, opened+i)
	}
	for number, answer := range answers {
		start := len(words)
		predicting, targets = append(predicting, asked-1), append(targets, answer...)
		shares = append(shares, slices.Repeat(weights[number:][:1], len(answer))...)
		for i, token := range answer[:len(answer)-1] {
			words, positions, predicting, starts = append(words, token), append(positions, opened+asked+i), append(predicting, start+i), append(starts, start)
		}
	}
	mask := make([]float32, 0, len(words)*len(words))
	for from := range words {
		for to := range words {
			if mask = append(mask, 0); to > from || to >= asked && to < starts[from] {
				mask[len(mask)-1] = graph.Hidden
			}
		}
	}
	return onnx.Tensors{
		"picture": onnx.NewTensor(picture, 1, int(c.PictureTokens()), int(c.Text.Width)),
		"words":   onnx.NewTensor(narrowed(words), 1, len(words)), "positions": onnx.NewTensor(narrowed(positions), len(words)),
		"mask": onnx.NewTensor(mask, len(words), len(words)), "predicting": onnx.NewTensor(narrowed(predicting), len(targets)),
		"targets": onnx.NewTensor(narrowed(targets), len(targets), 1), "weights": onnx.NewTensor(shares, len(targets), 1),
	}
}

func narrowed(numbers []int) []int32 {
	narrow := make([]int32, len(numbers))
	for i, number := range numbers {
		narrow[i] = int32(number)
	}
	return narrow
}
