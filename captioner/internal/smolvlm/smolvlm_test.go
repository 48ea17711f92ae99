package smolvlm

import (
	"encoding/json"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"descry/captioner/internal/bpe"
	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/search"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/modelstest"
	"descry/models/onnx"
)

func export(t testing.TB, name string, target graph.Target, options onnx.Options) *Model {
	t.Helper()
	files, dir := filepath.Dir(modelstest.File(t, name, "config.json")), t.TempDir()
	config, configErr := ReadConfig(filepath.Join(files, "config.json"))
	tokenizer, err := bpe.Load(filepath.Join(files, "tokenizer.json"))
	modelstest.Must(t, configErr, err, checkpoint.With(filepath.Join(files, "model.safetensors"), func(weights *checkpoint.File) error {
		return config.Export(t.Context(), dir, target, weights)
	}))
	graphs, err := OpenGraphs(dir, config, target, options)
	modelstest.Must(t, err)
	t.Cleanup(func() { modelstest.Must(t, graphs.Close()) })
	model, err := NewModel(graphs, tokenizer)
	modelstest.Must(t, err)
	return model
}

func open(t testing.TB, path string) image.Image {
	t.Helper()
	photo, err := picture.Open(path)
	modelstest.Must(t, err)
	return photo.Image
}

func greedy(t testing.TB, model *Model, path string) (pictureTokens []float32, caption []int) {
	t.Helper()
	pictureTokens, err := model.Encode(t.Context(), open(t, path))
	modelstest.Must(t, err)
	talk, err := model.Show(t.Context(), pictureTokens)
	modelstest.Must(t, err)
	found, err := talk.Caption(t.Context(), 1)
	modelstest.Must(t, err)
	return pictureTokens, found[0].Tokens
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func referenceFile(model string) string { return filepath.Join("testdata", model+".json") }

// meanCosine compares picture tokens, one by one.
func meanCosine(a, b []float32, width int) (mean float64) {
	for at := 0; at < len(a); at += width {
		var product, aSquares, bSquares float64
		for i := at; i < at+width; i++ {
			product, aSquares, bSquares = product+float64(a[i]*b[i]), aSquares+float64(a[i]*a[i]), bSquares+float64(b[i]*b[i])
		}
		mean += product / math.Sqrt(aSquares*bSquares) / float64(len(a)/width)
	}
	return mean
}

// checkExports compares the float export with transformers, and the 8-bit one with the float one.
func checkExports(t *testing.T, name string, photos []string) {
	t.Helper()
	var reference map[string][]int
	modelstest.Must(t, json.Unmarshal([]byte(modelstest.Read(t, referenceFile(name))), &reference))
	float, bytes := export(t, name, graph.Float, modelstest.CPU(t)), export(t, name, graph.CPU, modelstest.CPU(t))
	lowest := 1.0
	for _, path := range photos {
		exact, tokens := greedy(t, float, path)
		if want := reference[stem(path)]; !slices.Equal(tokens, want) {
			t.Errorf("%s: %q, want %q", path, float.Text(tokens), float.Text(want))
		}
		rounded, err := bytes.Encode(t.Context(), open(t, path))
		modelstest.Must(t, err)
		lowest = min(lowest, meanCosine(exact, rounded, int(float.config.Text.Width)))
	}
	if t.Logf("%s: the lowest cosine of %d photos is %.4f", name, len(photos), lowest); !(lowest >= 0.99) {
		t.Error("the 8-bit picture tokens are too far from the float ones")
	}
}

func TestTheExportsMatchTransformers(t *testing.T) {
	checkExports(t, models.DefaultCaptioner, modelstest.Photos(t, 1))
}

// A beam moves rows of the cache about. Each sentence must still score as it does when fed alone.
func TestABeamsCacheStaysWithItsSentence(t *testing.T) {
	config, dir := Config{Shuffle: 1}, t.TempDir()
	config.Vision.ImageSize, config.Vision.PatchSize, config.Vision.Width = 16, 16, 8
	config.Text = TextConfig{Vocabulary: 12, Width: 64, Intermediate: 64, Heads: 4, KeyHeads: 2, HeadSize: 16, Layers: 2, Epsilon: 1e-5, RotaryBase: 100}
	modelstest.Must(t, config.Export(t.Context(), dir, graph.Float, checkpoint.Random(1)))
	graphs, err := OpenGraphs(dir, config, graph.Float, modelstest.CPU(t))
	modelstest.Must(t, err)
	defer func() { modelstest.Must(t, graphs.Close()) }()
	continuing := func(tokens []int) search.Decoder {
		prompt, err := graphs.Embed(t.Context(), append([]int{1, 2, 3}, tokens...))
		modelstest.Must(t, err)
		return graphs.Continue(prompt, 0, 8)
	}

	found, err := search.Run(t.Context(), continuing(nil), search.Beam(search.Options{Width: 5, End: -1, MaxTokens: 8}))
	modelstest.Must(t, err)
	for _, sentence := range found {
		var want float64
		for i, token := range sentence.Tokens {
			logits, err := continuing(sentence.Tokens[:i]).Start(t.Context())
			modelstest.Must(t, err)
			var sum float64
			for _, logit := range logits {
				sum += math.Exp(float64(logit))
			}
			want += float64(logits[token]) - math.Log(sum)
		}
		if math.Abs(sentence.LogProbability-want) > 1e-3 {
			t.Errorf("%+v, and alone %v", sentence, want)
		}
	}
}
