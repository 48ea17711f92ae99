package graph_test

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/models/modelstest"
	"descry/models/onnx"
)

func open(t *testing.T, target graph.Target, weights graph.Weights, build func(*graph.Graph)) *onnx.Session {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.onnx")
	signature, err := graph.Write(t.Context(), path, target, weights, build)
	modelstest.Must(t, err)
	session, err := onnx.Open(path, signature, modelstest.CPU(t))
	modelstest.Must(t, err)
	t.Cleanup(func() { modelstest.Must(t, session.Close()) })
	return session
}

func random(name string, shape ...int) onnx.Tensor {
	values, _ := checkpoint.Random(2).Load(name, shape)
	return onnx.NewTensor(values, shape...)
}

func TestEveryGradientMatchesFiniteDifferences(t *testing.T) {
	convolve := func(window graph.Window, norm string) func(*graph.Graph) *graph.Value {
		return func(g *graph.Graph) *graph.Value {
			return g.Weight("x", 2, 2, 6, 6).Convolve(graph.Convolution{Name: "c", Out: 3, Window: window, Norm: norm, Epsilon: 1e-5})
		}
	}
	pool := func(windows ...graph.Window) func(*graph.Graph) *graph.Value {
		return func(g *graph.Graph) *graph.Value {
			apart := make([]float32, 36) // so that no nudge changes which is largest
			for i := range apart {
				apart[i] = float32(i*17%36-20) / 2
			}
			x := g.Weight("x", 2, 2, 6, 6).Add(graph.Constant(g, apart, 6, 6))
			for _, window := range windows {
				x = x.MaxPool(window)
			}
			return x.Cells()
		}
	}
	x := func(g *graph.Graph) *graph.Value { return g.Weight("x", 2, 3, 12) }
	for name, layer := range map[string]func(*graph.Graph) *graph.Value{
		"broadcast": func(g *graph.Graph) *graph.Value {
			return x(g).Mul(g.Weight("a", 3, 1)).Add(g.Weight("b", 12)).Sub(g.Weight("c", 2, 1, 1))
		},
		"division": func(g *graph.Graph) *graph.Value { return x(g).Div(g.Weight("gain.weight", 12).Sqrt()) },
		"activations": func(g *graph.Graph) *graph.Value {
			return x(g).Tanh().Add(x(g).SiLU()).Add(x(g).GELU()).Add(x(g).ReLU())
		},
		"softmax":    func(g *graph.Graph) *graph.Value { return x(g).Scale(5).Softmax() },
		"reductions": func(g *graph.Graph) *graph.Value { return x(g).Mean(1).Mul(x(g).Sum(0, 2)) },
		"norms":      func(g *graph.Graph) *graph.Value { return x(g).LayerNorm("a", 1e-5).Add(x(g).RMSNorm("b", 1e-5)) },
		"products":   func(g *graph.Graph) *graph.Value { return x(g).MatMul(g.Weight("m", 12, 3)).MatMul(x(g)) },
		"linear": func(g *graph.Graph) *graph.Value {
			return x(g).Linear(graph.Projection{Name: "a", Out: 2, Bias: true}, graph.Projection{Name: "b", Out: 3})
		},
		"layout": func(g *graph.Graph) *graph.Value {
			return graph.Concat(-1, x(g).Split(-1, 3)[1], x(g).Slice(-1, 2, 7), x(g).Delay(1, 2)).Transpose(2, 0, 1).Rows()
		},
		"expansion":      func(g *graph.Graph) *graph.Value { return g.Weight("x", 3, 1).Expand(2, 3, 4) },
		"self-attention": func(g *graph.Graph) *graph.Value { return x(g).Scale(4).SelfAttention(2) },
		"causal attention": func(g *graph.Graph) *graph.Value {
			return x(g).Scale(4).CausalAttention(graph.Heads{Query: 2, KeyValue: 2, Size: 2}, g.Rotary(8, 2, 100), nil)
		},
		"repeated words": func(g *graph.Graph) *graph.Value {
			return graph.Constant(g, []int32{1, 3, 1, 1}, 2, 2).Embedding("e", 4, 3)
		},
		"cross-entropy": func(g *graph.Graph) *graph.Value {
			return g.Weight("x", 3, 5).CrossEntropy(graph.Constant(g, []int32{4, 0, 4}, 3, 1), graph.Constant(g, []float32{1, -2, 0.5}, 3, 1))
		},
		"convolution 1":       convolve(graph.Window{Kernel: 1, Stride: 2}, ""),
		"convolution 3":       convolve(graph.Window{Kernel: 3, Stride: 1, Padding: 1}, "n"),
		"convolution 5":       convolve(graph.Window{Kernel: 5, Stride: 2, Padding: 2}, "n"),
		"overhanging pooling": pool(graph.Window{Kernel: 3, Stride: 2, Overhang: true}),
		"padded pooling":      pool(graph.Window{Kernel: 3, Stride: 2, Padding: 1}),
		"pooling with ties":   pool(graph.Window{Kernel: 3, Stride: 1, Padding: 1}, graph.Window{Kernel: 2, Stride: 2}),
	} {
		t.Run(name, func(t *testing.T) { checkGradients(t, layer) })
	}
}

func checkGradients(t *testing.T, layer func(*graph.Graph) *graph.Value) {
	t.Helper()
	inputs := onnx.Tensors{}
	for _, parameter := range graph.Survey(func(g *graph.Graph) { layer(g) }) {
		if !parameter.Statistic {
			inputs[parameter.Name] = random(parameter.Name, parameter.Shape.Ints()...)
		}
	}
	session := open(t, graph.Plain, checkpoint.Random(1), func(g *graph.Graph) {
		g.Learn(func(string) bool { return true })
		y := layer(g)
		uneven := make([]float32, y.Shape.Size()) // so that a gradient in the wrong place shows
		for i := range uneven {
			uneven[i] = float32(math.Sin(float64(i + 1)))
		}
		loss := y.Mul(graph.Constant(g, uneven, y.Shape...))
		g.Output("loss", loss)
		g.Differentiate(loss)
	})
	run := func() (outputs onnx.Tensors, loss float64) {
		outputs, err := session.Run(t.Context(), inputs, nil)
		modelstest.Must(t, err)
		for _, part := range outputs["loss"].Floats() {
			loss += float64(part)
		}
		return outputs, loss
	}
	gradients, _ := run()
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		values := inputs[name].Floats()
		for i, value := range values {
			const nudge = 5e-4
			values[i] = value + nudge
			_, above := run()
			values[i] = value - nudge
			_, below := run()
			values[i] = value
			want, got := (above-below)/(2*nudge), float64(gradients[graph.GradientName(name)].Floats()[i])
			if !(math.Abs(got-want) <= 5e-3*(1+math.Abs(want))) {
				t.Fatalf("the gradient of %s[%d] is %v, and by finite differences %v", name, i, got, want)
			}
		}
	}
}
