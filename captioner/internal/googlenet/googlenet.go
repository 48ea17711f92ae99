// Package googlenet is GoogLeNet (Szegedy et al., 2015) as torchvision has it:
// with batch normalisation, and 3 × 3 convolutions in place of the 5 × 5.
package googlenet

import "descry/captioner/internal/graph"

// Cells turns pixels [batch, 3, size, size] into cells [batch, (size ÷ 32)², 1024].
func Cells(_ *graph.Graph, pixels *graph.Value) *graph.Value {
	halve := func(kernel graph.Dim) graph.Window { return graph.Window{Kernel: kernel, Stride: 2, Overhang: true} }
	x := convolve(pixels, "conv1", 64, 7, 2).MaxPool(halve(3))
	x = convolve(convolve(x, "conv2", 64, 1, 1), "conv3", 192, 3, 1).MaxPool(halve(3))
	x = inception(x, "3a", 64, 96, 128, 16, 32, 32)
	x = inception(x, "3b", 128, 128, 192, 32, 96, 64).MaxPool(halve(3))
	x = inception(x, "4a", 192, 96, 208, 16, 48, 64)
	x = inception(x, "4b", 160, 112, 224, 24, 64, 64)
	x = inception(x, "4c", 128, 128, 256, 24, 64, 64)
	x = inception(x, "4d", 112, 144, 288, 32, 64, 64)
	x = inception(x, "4e", 256, 160, 320, 32, 128, 128).MaxPool(halve(2))
	x = inception(x, "5a", 256, 160, 320, 32, 128, 128)
	return inception(x, "5b", 384, 192, 384, 48, 128, 128).Cells()
}

func inception(x *graph.Value, name string, direct, firstReduced, first, secondReduced, second, pooled graph.Dim) *graph.Value {
	branch := "inception" + name + ".branch"
	return graph.Concat(1,
		convolve(x, branch+"1", direct, 1, 1),
		convolve(convolve(x, branch+"2.0", firstReduced, 1, 1), branch+"2.1", first, 3, 1),
		convolve(convolve(x, branch+"3.0", secondReduced, 1, 1), branch+"3.1", second, 3, 1),
		convolve(x.MaxPool(graph.Window{Kernel: 3, Stride: 1, Padding: 1}), branch+"4.1", pooled, 1, 1),
	)
}

func convolve(x *graph.Value, name string, out, kernel, stride graph.Dim) *graph.Value {
	return x.Convolve(graph.Convolution{
		Name: name + ".conv", Norm: name + ".bn", Epsilon: 1e-3, Out: out,
		Window: graph.Window{Kernel: kernel, Stride: stride, Padding: kernel / 2},
	}).ReLU()
}
