package trained

import (
	"context"
	_ "embed" // for Manual
	"fmt"
	"path/filepath"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/encoder"
	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// ExportVersion must go up whenever Export would write something else, so that stored exports are made again.
const ExportVersion = 1

// Manual is a page on the inputs and outputs of an export.
//
//go:embed manual.md
var Manual string

const (
	beginFile = "begin.onnx"
	stepFile  = "step.onnx"
)

// Signatures names the inputs and outputs of a decoder's two graphs.
type Signatures struct {
	begin, step onnx.Signature
}

// Frozen returns the signatures of an export that holds its weights.
func (d Description) Frozen() Signatures {
	step := onnx.Signature{Inputs: []string{"memory", "state", "words", "positions"}, Outputs: []string{"logits", "next_state"}}
	if d.Attends() {
		step.Outputs = append(step.Outputs, "attention")
	}
	return Signatures{onnx.Signature{Inputs: []string{"cells"}, Outputs: []string{"memory", "state"}}, step}
}

// Export writes the whole model into dir, from its two safetensors files. The target is the encoder's.
func (d Description) Export(ctx context.Context, dir string, target graph.Target, encoderPath, decoderPath string) error {
	err := checkpoint.With(encoderPath, func(file *checkpoint.File) error {
		found, err := encoder.Recognise(file, d.ImageSize)
		if err == nil {
			err = d.CheckEncoder(found)
		}
		if err != nil {
			return err
		}
		return found.Export(ctx, dir, target, file)
	})
	if err != nil {
		return err
	}
	return checkpoint.With(decoderPath, func(file *checkpoint.File) error {
		_, err := d.ExportDecoder(ctx, dir, file)
		return err
	})
}

// CheckEncoder refuses an encoder whose cells the decoder cannot take.
func (d Description) CheckEncoder(found *encoder.Encoder) error {
	if found.Cells != d.Cells || found.Channels != d.Channels {
		return fmt.Errorf("%s is not the encoder that %s describes", EncoderFile, DescriptionFile)
	}
	return nil
}

// ExportDecoder writes the decoder's graphs into dir. With nil weights they
// take the weights as inputs, for a model that is still changing.
func (d Description) ExportDecoder(ctx context.Context, dir string, weights graph.Weights) (Signatures, error) {
	write := func(file string, build func(*graph.Graph)) (onnx.Signature, error) {
		return graph.Write(ctx, filepath.Join(dir, file), graph.Plain, weights, func(g *graph.Graph) {
			g.Learn(func(string) bool { return weights == nil })
			build(g)
		})
	}
	var memory, state graph.Shape
	begin, err := write(beginFile, func(g *graph.Graph) { memory, state = d.begin(g) })
	if err != nil {
		return Signatures{}, err
	}
	step, err := write(stepFile, func(g *graph.Graph) { d.advance(g, memory, state) })
	return Signatures{begin, step}, err
}

func (d Description) begin(g *graph.Graph) (memoryShape, stateShape graph.Shape) {
	memory, state := d.Network().Begin(g, g.Input("cells", graph.Float32, g.Symbol("pictures"), d.Cells, d.Channels))
	g.Output("memory", memory)
	g.Output("state", state)
	return memory.Shape, state.Shape
}

func (d Description) advance(g *graph.Graph, memoryShape, stateShape graph.Shape) {
	pictures, sentences := g.Symbol("pictures"), g.Symbol("sentences")
	memory := g.Input("memory", graph.Float32, pictures, memoryShape[1], memoryShape[2])
	state := g.Input("state", graph.Float32, pictures, sentences, stateShape.Last())
	step := d.Network().Advance(g, memory, state, graph.Sentences{
		Words:     g.Input("words", graph.Int32, pictures, sentences),
		Positions: g.Input("positions", graph.Int32, pictures, sentences),
		Drop:      func(v *graph.Value) *graph.Value { return v },
	})
	g.Output("logits", d.Logits(step.Output))
	g.Output("next_state", step.State)
	if step.Attention != nil {
		g.Output("attention", step.Attention)
	}
}
