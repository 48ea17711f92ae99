package devicecheck

import (
	"context"
	"image"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"descry/captioner/internal/encoder"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/learn"
	"descry/captioner/internal/resnet"
	"descry/captioner/internal/search"
	"descry/captioner/internal/siglip"
	"descry/captioner/internal/smolvlm"
	"descry/captioner/internal/trained"
	"descry/models/onnx"
)

var weights exact

// Sizes says how large the graphs are.
type Sizes struct {
	SmolVLM          smolvlm.Config
	Sorter           siglip.Config
	ResNet           [4]int
	ImageSize        graph.Dim
	Width, Words     int
	Pictures, Tokens int
}

// Full has the sizes of SmolVLM-500M, ResNet-50 and the published decoders.
func Full() Sizes {
	return Sizes{
		SmolVLM: smolvlm.Config{
			Vision: siglip.Config{ImageSize: 512, PatchSize: 16, Width: 768, Intermediate: 3072, Heads: 12, Layers: 12, Epsilon: 1e-6},
			Text: smolvlm.TextConfig{
				Vocabulary: 49280, Width: 960, Intermediate: 2560, Heads: 15, KeyHeads: 5, HeadSize: 64, Layers: 32, Epsilon: 1e-5, RotaryBase: 1e5,
			},
			Shuffle: 4,
		},
		Sorter: siglip.Base(), ResNet: [4]int{3, 4, 6, 3}, ImageSize: 224, Width: 512, Words: 2540, Pictures: 13, Tokens: 12,
	}
}

// Small has the same operators, few enough for software Vulkan.
func Small() Sizes {
	small := Full()
	v, t := &small.SmolVLM.Vision, &small.SmolVLM.Text
	v.ImageSize, v.Width, v.Intermediate, v.Heads, v.Layers = 192, 128, 256, 2, 2
	t.Vocabulary, t.Width, t.Intermediate, t.Heads, t.KeyHeads, t.Layers = 512, 192, 256, 3, 1, 2
	small.Sorter = *v
	small.ResNet, small.ImageSize, small.Width, small.Words, small.Pictures, small.Tokens = [4]int{1, 1, 1, 1}, 32, 32, 64, 2, 4
	return small
}

func (s Sizes) eye() *encoder.Encoder {
	return encoder.ResNet(resnet.Config{Blocks: s.ResNet, Names: resnet.Torchvision()}, s.ImageSize)
}

func (s Sizes) model(architecture trained.Architecture) trained.Description {
	eye := s.eye()
	return trained.Description{
		Design: trained.Design{Architecture: architecture, Width: s.Width, Positions: true, Residuals: true, Attention: true},
		Cells:  eye.Cells, Channels: eye.Channels, Vocabulary: make([]string, s.Words),
	}
}

// Checks lists all that Descry runs on a graphics card.
func (s Sizes) Checks() []Check {
	eye, convolution, lstm := s.eye(), s.model(trained.MaskedConv), s.model(trained.ShowAndTell)
	return []Check{
		{"SmolVLM, a greedy caption", s.caption(1)},
		{"SmolVLM, a caption with beam 3", s.caption(3)},
		{"SigLIP, sorting a picture", s.sort},
		{"ResNet, a picture", encode(eye)},
		{"GoogLeNet, a picture", encode(encoder.GoogLeNet(s.ImageSize))},
		{"Masked convolution, a caption", decode(convolution)},
		{"Show and Tell, a caption", decode(lstm)},
		{"Masked convolution, a training step", s.step(convolution, nil)},
		{"Show and Tell, a training step", s.step(lstm, nil)},
		{"ResNet, a fine-tuning step", s.step(convolution, eye)},
		{"An adapter, a training step", s.adapt},
	}
}

type opener = func(ctx context.Context, dir string, target graph.Target, options onnx.Options) (trial, error)

func noise(count int) []float32 {
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float32, count)
	for i := range values {
		values[i] = 2*random.Float32() - 1
	}
	return values
}

// caption feeds fixed tokens, since random weights give near ties that devices may break differently.
func (s Sizes) caption(rows int) opener {
	return func(ctx context.Context, dir string, target graph.Target, options onnx.Options) (trial, error) {
		if err := s.SmolVLM.Export(ctx, dir, target, weights); err != nil {
			return trial{}, err
		}
		graphs, err := smolvlm.OpenGraphs(dir, s.SmolVLM, target, options)
		pixels := noise(int(3 * s.SmolVLM.Vision.ImageSize * s.SmolVLM.Vision.ImageSize))
		return trial{close: func() error { return graphs.Close() }, run: func() ([]float32, error) {
			const promptWords = 30 // which takes even the small prompt past graph.SafeQueries
			picture, err := graphs.See(ctx, pixels)
			if err != nil {
				return nil, err
			}
			words, err := graphs.Embed(ctx, make([]int, promptWords))
			if err != nil {
				return nil, err
			}
			decoder := graphs.Continue(slices.Concat(picture, words), int(s.SmolVLM.PictureTokens()), s.Tokens)
			defer decoder.Free()
			if _, err := decoder.Start(ctx); err != nil { // so that the next start is from the picture's cache, as a question's is
				return nil, err
			}
			return dictate(ctx, decoder, rows, s.Tokens)
		}}, err
	}
}

// dictate returns all the logits along sentences that swap rows at every step.
func dictate(ctx context.Context, decoder search.Decoder, rows, length int) ([]float32, error) {
	all, err := decoder.Start(ctx)
	parents, tokens := make([]int, rows), make([]int, rows)
	for step := 1; step < length && err == nil; step++ {
		for row := range rows {
			tokens[row] = step*rows + row
		}
		var logits [][]float32
		logits, err = decoder.Step(ctx, parents, tokens)
		all = append(all, slices.Concat(logits...)...)
		for row := range rows {
			parents[row] = (row + 1) % rows
		}
	}
	return all, err
}

func (s Sizes) sort(ctx context.Context, dir string, target graph.Target, options onnx.Options) (trial, error) {
	path, size, grid := filepath.Join(dir, "sorter.onnx"), s.Sorter.ImageSize, int(s.Sorter.Grid())
	signature, err := graph.Write(ctx, path, target, weights, func(g *graph.Graph) {
		windows := []image.Rectangle{image.Rect(0, 0, grid, grid), image.Rect(0, 0, grid/2, grid/2)}
		g.Output("vectors", s.Sorter.EmbedWindows(g, g.Input("pixels", graph.Float32, 1, 3, size, size), windows))
	})
	if err != nil {
		return trial{}, err
	}
	session, err := onnx.Open(path, signature, options)
	pixels := onnx.Tensors{"pixels": onnx.NewTensor(noise(int(3*size*size)), 1, 3, int(size), int(size))}
	return trial{close: session.Close, run: func() ([]float32, error) {
		outputs, err := session.Run(ctx, pixels, nil)
		return outputs["vectors"].Floats(), err
	}}, err
}

func encode(network *encoder.Encoder) opener {
	return func(ctx context.Context, dir string, target graph.Target, options onnx.Options) (trial, error) {
		if err := network.Export(ctx, dir, target, weights); err != nil {
			return trial{}, err
		}
		eye, err := encoder.OpenEye(dir, network.Size, network.Scaling, options)
		photo := image.NewGray(image.Rect(0, 0, 32, 32))
		for i, value := range noise(len(photo.Pix)) {
			photo.Pix[i] = uint8(127 + 127*value)
		}
		return trial{close: func() error { return eye.Close() }, run: func() ([]float32, error) { return eye.Encode(ctx, photo) }}, err
	}
}

func decode(model trained.Description) opener {
	return func(ctx context.Context, dir string, _ graph.Target, options onnx.Options) (trial, error) {
		signatures, err := model.ExportDecoder(ctx, dir, weights)
		if err != nil {
			return trial{}, err
		}
		decoder, err := model.OpenDecoder(dir, signatures, options)
		cells := noise(int(model.Cells * model.Channels))
		return trial{close: func() error { return decoder.Close() }, run: func() (all []float32, err error) {
			const length = 12
			reading, err := decoder.Begin(ctx, cells)
			for word := 0; word < length && err == nil; word++ {
				var outputs onnx.Tensors
				outputs, err = reading.Advance(ctx, []int{0, 0, 0}, []int{word, word + 1, word + 2})
				all = append(all, outputs["logits"].Floats()...)
			}
			return all, err
		}}, err
	}
}

func (s Sizes) step(model trained.Description, tuned *encoder.Encoder) opener {
	return func(ctx context.Context, dir string, _ graph.Target, options onnx.Options) (trial, error) {
		lists, size := [][]graph.Parameter{model.Parameters()}, int(model.Cells*model.Channels)
		if tuned != nil {
			lists, size = append(lists, tuned.Parameters), int(3*tuned.Size*tuned.Size)
		}
		seen := noise(s.Pictures * size)
		learner := &learn.Learner{
			Model: model, Encoder: tuned, Dropout: 0.1, Clip: 5, Memory: 0.9, Dir: dir, TraceDir: options.TraceDir,
			See: func(_ context.Context, pictures []int) ([]float32, error) { return seen[:len(pictures)*size], nil },
		}
		for _, list := range lists {
			part, err := learn.NewParameters(list, weights)
			if err != nil {
				return trial{}, err
			}
			part.Rate, learner.Parts = 1e-5, append(learner.Parts, part)
		}
		return lesson(ctx, learner, s.Batch(), options.Device)
	}
}

func (s Sizes) adapt(ctx context.Context, dir string, _ graph.Target, options onnx.Options) (trial, error) {
	course := &smolvlm.Course{Config: s.SmolVLM, Script: smolvlm.RandomScript(), Adapter: graph.Adapter{Rank: 8, Scale: 2}, Base: weights}
	part, err := learn.NewParameters(course.AdapterParameters(course.Adapter), weights)
	if err != nil {
		return trial{}, err
	}
	part.Rate = 1e-5
	seen := noise(int(course.PictureTokens() * course.Text.Width))
	learner := &learn.Learner{
		Course: course, Parts: []*learn.Parameters{part}, Clip: 5, Memory: 0.9, Dir: dir, TraceDir: options.TraceDir,
		See: func(context.Context, []int) ([]float32, error) { return seen, nil },
	}
	return lesson(ctx, learner, s.Batch()[:2], options.Device)
}

// lesson gives Adam's first moments, which hold the gradients.
func lesson(ctx context.Context, learner *learn.Learner, batch []learn.Lesson, device onnx.Device) (trial, error) {
	return trial{close: learner.Close, fetch: func() error { return learner.Fetch(ctx) }, run: func() ([]float32, error) {
		_, err := learner.Step(ctx, batch, 1)
		return learner.Parts[len(learner.Parts)-1].First, err
	}}, learner.Open(ctx, []onnx.Device{device})
}

// Batch returns five seeded captions for each picture.
func (s Sizes) Batch() []learn.Lesson {
	const captions = 5
	random, batch := rand.New(rand.NewPCG(2, 2)), make([]learn.Lesson, s.Pictures)
	for picture := range batch {
		batch[picture].Picture = picture
		for range captions {
			sentence := learn.Sentence{Weight: 1 / float32(s.Pictures*captions*s.Tokens)}
			for range s.Tokens {
				sentence.Tokens = append(sentence.Tokens, random.IntN(s.Words))
			}
			batch[picture].Sentences = append(batch[picture].Sentences, sentence)
		}
	}
	return batch
}
