package learn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/encoder"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/resnet"
	"descry/captioner/internal/trained"
	"descry/models/modelstest"
	"descry/models/onnx"
)

const words = 20

func tiny(architecture trained.Architecture) trained.Description {
	return trained.Description{
		Design: trained.Design{Architecture: architecture, Width: 16, Positions: true, Residuals: true, Attention: true},
		Cells:  4, Channels: 6, Vocabulary: make([]string, words),
	}
}

// eachDecoder runs a test on both architectures, and on the paper's baseline.
func eachDecoder(t *testing.T, test func(*testing.T, trained.Description)) {
	t.Helper()
	baseline := tiny(trained.MaskedConv)
	baseline.Positions, baseline.Residuals, baseline.Attention = false, false, false
	for name, model := range map[string]trained.Description{"masked-conv": tiny(trained.MaskedConv), "baseline": baseline, "show-and-tell": tiny(trained.ShowAndTell)} {
		t.Run(name, func(t *testing.T) { test(t, model) })
	}
}

// pictures gives each picture its own seeded values.
func pictures(size int) func(context.Context, []int) ([]float32, error) {
	return func(_ context.Context, pictures []int) (values []float32, _ error) {
		for _, picture := range pictures {
			random := rand.New(rand.NewPCG(uint64(picture), 7))
			for range size {
				values = append(values, float32(random.NormFloat64()))
			}
		}
		return values, nil
	}
}

func start(t *testing.T, l *Learner, replicas int) *Learner {
	t.Helper()
	return startOn(t, l, slices.Repeat([]onnx.Device{modelstest.CPU(t).Device}, replicas)...)
}

func startOn(t *testing.T, l *Learner, devices ...onnx.Device) *Learner {
	t.Helper()
	lists, size := [][]graph.Parameter{l.Model.Parameters()}, l.Model.Cells*l.Model.Channels
	if l.Encoder != nil {
		lists, size = append(lists, l.Encoder.Parameters), 3*l.Encoder.Size*l.Encoder.Size
	}
	for _, list := range lists {
		part, err := NewParameters(list, checkpoint.Random(3))
		modelstest.Must(t, err)
		part.Rate, l.Parts = 0.01, append(l.Parts, part)
	}
	l.See, l.Dir = pictures(int(size)), t.TempDir()
	modelstest.Must(t, l.Open(t.Context(), devices))
	t.Cleanup(func() { modelstest.Must(t, l.Close()) })
	return l
}

func batchOf(count, captions int) (batch []Lesson) {
	random := rand.New(rand.NewPCG(5, 5))
	for picture := range count {
		lesson := Lesson{Picture: picture}
		for range captions {
			sentence := Sentence{Weight: 0.05}
			for range 1 + random.IntN(6) {
				sentence.Tokens = append(sentence.Tokens, 4+random.IntN(words-4))
			}
			sentence.Tokens = append(sentence.Tokens, trained.End)
			lesson.Sentences = append(lesson.Sentences, sentence)
		}
		batch = append(batch, lesson)
	}
	return batch
}

func gradientsOf(t *testing.T, l *Learner, batch []Lesson) (float64, []float32) {
	t.Helper()
	loss, gradients, err := l.Gradients(t.Context(), batch, 9)
	modelstest.Must(t, err)
	return loss, slices.Concat(gradients...)
}

// surprise is the loss of one sentence's last token: that of the whole, less that of what comes before.
func surprise(t *testing.T, l *Learner, picture int, tokens []int) float64 {
	t.Helper()
	whole, _ := gradientsOf(t, l, []Lesson{{picture, []Sentence{{tokens, 1}}}})
	if len(tokens) == 1 {
		return whole
	}
	before, _ := gradientsOf(t, l, []Lesson{{picture, []Sentence{{tokens[:len(tokens)-1], 1}}}})
	return whole - before
}

func near(got, want, margin float64) bool { return math.Abs(got-want) <= margin }

func TestThePapersParameterCounts(t *testing.T) {
	// Show and Tell: the picture's layer, the embedding, the LSTM with one bias, and the output.
	const lstm = 1025*512 + 8856*512 + 4*512*1025 + 513*8856
	for architecture, want := range map[trained.Architecture][2]int{trained.MaskedConv: {2048, 18_802_840}, trained.ShowAndTell: {1024, lstm}} {
		model := tiny(architecture)
		model.Width, model.Cells, model.Channels, model.Vocabulary = 512, 49, graph.Dim(want[0]), make([]string, 8856)
		count := 0
		for _, parameter := range model.Parameters() {
			count += parameter.Shape.Size()
		}
		if count != want[1] {
			t.Errorf("%s has %d parameters, want %d", architecture, count, want[1])
		}
	}
}

// checkSlope compares each parameter's gradient with the loss's slope along that gradient.
func checkSlope(t *testing.T, l *Learner, batch []Lesson) {
	t.Helper()
	_, all := gradientsOf(t, l, batch)
	for _, part := range l.Parts {
		weights, gradients := part.Tensors(part.Weights, ""), part.Tensors(all[:len(part.Weights)], "")
		all = all[len(part.Weights):]
		for name, tensor := range weights {
			values, gradient := tensor.Floats(), gradients[name].Floats()
			var squares float64
			for _, value := range gradient {
				squares += float64(value) * float64(value)
			}
			norm, original := math.Sqrt(squares), slices.Clone(values)
			lossAt := func(distance float64) float64 {
				for i := range values {
					values[i] = original[i] + float32(distance*float64(gradient[i])/norm)
				}
				loss, _ := gradientsOf(t, l, batch)
				return loss
			}
			// A long nudge may cross a ReLU's corner, and a short one is lost in rounding. A wrong gradient fits neither.
			agrees := slices.ContainsFunc([]float64{1, 0.3, 0.1, 0.03}, func(share float64) bool {
				nudge := share * min(0.02, 2e-3/norm)
				return near((lossAt(nudge)-lossAt(-nudge))/(2*nudge), norm, 0.02*norm+1e-4)
			})
			if copy(values, original); !agrees {
				t.Errorf("%s: the slope along the gradient is not its length, %v", name, norm)
			}
		}
	}
}

func TestDecodersGradientsMatchFiniteDifferences(t *testing.T) {
	eachDecoder(t, func(t *testing.T, model trained.Description) {
		checkSlope(t, start(t, &Learner{Model: model, Dropout: 0.2}, 1), batchOf(3, 2))
	})
}

func TestFineTuningsGradientsMatchFiniteDifferences(t *testing.T) {
	eye := encoder.ResNet(resnet.Config{Blocks: [4]int{1, 1, 0, 0}, Names: resnet.Torchvision()}, 16)
	model := tiny(trained.MaskedConv)
	model.Cells, model.Channels = eye.Cells, eye.Channels
	checkSlope(t, start(t, &Learner{Model: model, Encoder: eye}, 1), batchOf(2, 2))
}

func TestReplicasAndTurnsGiveTheLossAndGradientOfOne(t *testing.T) {
	eachDecoder(t, func(t *testing.T, model trained.Description) {
		batch := batchOf(70, 2) // one replica needs two turns for these
		wantLoss, want := gradientsOf(t, start(t, &Learner{Model: model, Dropout: 0.2}, 1), batch)
		for _, replicas := range []int{2, 3} {
			loss, got := gradientsOf(t, start(t, &Learner{Model: model, Dropout: 0.2}, replicas), batch)
			same := slices.EqualFunc(got, want, func(a, b float32) bool { return near(float64(a), float64(b), 1e-4) })
			if !near(loss, wantLoss, 1e-5*wantLoss) || !same {
				t.Errorf("%d replicas: loss %v, want %v; the same gradient: %v", replicas, loss, wantLoss, same)
			}
		}
	})
}

func TestALaterWordChangesNoEarlierLogit(t *testing.T) {
	eachDecoder(t, func(t *testing.T, model trained.Description) {
		// With dropout on, as in training. If the word were seen early, its own odds over all words would not come to 1.
		l, total := start(t, &Learner{Model: model, Dropout: 0.3}, 1), 0.0
		for word := range words {
			total += math.Exp(-surprise(t, l, 0, []int{5, 6, 7, word}))
		}
		if !near(total, 1, 1e-4) {
			t.Errorf("the odds of the last word come to %v", total)
		}
		// A sentence that counts for nothing stands for later words in the same row, and in other rows.
		alone, _ := gradientsOf(t, l, []Lesson{{0, []Sentence{{[]int{5, 6, 7}, 1}}}})
		followed, _ := gradientsOf(t, l, []Lesson{{0, []Sentence{{[]int{5, 6, 7}, 1}, {[]int{9, 8, 11, 12}, 0}}}, {1, []Sentence{{[]int{4}, 0}}}})
		if !near(followed, alone, 1e-5) {
			t.Errorf("the loss is %v alone, and %v with later words", alone, followed)
		}
	})
}

func TestACaptionDoesNotSeeTheOneBeforeItInItsRow(t *testing.T) {
	l := start(t, &Learner{Model: tiny(trained.MaskedConv)}, 1)
	alone, _ := gradientsOf(t, l, []Lesson{{0, []Sentence{{[]int{5, 6, 7}, 1}}}})
	after, _ := gradientsOf(t, l, []Lesson{{0, []Sentence{{[]int{9, 8, 11}, 0}, {[]int{5, 6, 7}, 1}}}})
	if !near(after, alone, 1e-5) {
		t.Errorf("the loss is %v alone, and %v after another caption", alone, after)
	}
}

func exported(t *testing.T, l *Learner) *trained.Decoder {
	t.Helper()
	dir := t.TempDir()
	signatures, err := l.Model.ExportDecoder(t.Context(), dir, l.Parts[0])
	modelstest.Must(t, err)
	decoder, err := l.Model.OpenDecoder(dir, signatures, modelstest.CPU(t))
	modelstest.Must(t, err)
	t.Cleanup(func() { modelstest.Must(t, decoder.Close()) })
	return decoder
}

// logitsAfter feeds the start and then tokens, one at a time.
func logitsAfter(t *testing.T, l *Learner, decoder *trained.Decoder, picture int, tokens []int) []float32 {
	t.Helper()
	cells, _ := l.See(t.Context(), []int{picture})
	reading, err := decoder.Begin(t.Context(), cells)
	modelstest.Must(t, err)
	var outputs onnx.Tensors
	for _, token := range append([]int{trained.Start}, tokens...) {
		outputs, err = reading.Advance(t.Context(), []int{0}, []int{token})
		modelstest.Must(t, err)
	}
	return outputs["logits"].Floats()
}

func TestTheExportWordByWordEqualsTheTrainersWholeSentence(t *testing.T) {
	eachDecoder(t, func(t *testing.T, model trained.Description) {
		l := start(t, &Learner{Model: model}, 1)
		decoder, sentence := exported(t, l), []int{5, 9, 6, 12, 7, 7, 13, 4, 15, 8, 10}
		for _, length := range []int{0, 1, 2, len(sentence)} {
			logits, sum := logitsAfter(t, l, decoder, 1, sentence[:length]), 0.0
			for _, logit := range logits {
				sum += math.Exp(float64(logit))
			}
			for word, logit := range logits {
				if want := surprise(t, l, 1, append(sentence[:length:length], word)); !near(math.Log(sum)-float64(logit), want, 1e-4) {
					t.Fatalf("after %d words, word %d costs %v step by step, and %v whole", length, word, math.Log(sum)-float64(logit), want)
				}
			}
		}
	})
}

func TestTwoPicturesWithOnePrefixGiveDifferentLaterLogits(t *testing.T) {
	eachDecoder(t, func(t *testing.T, model trained.Description) {
		l := start(t, &Learner{Model: model}, 1)
		decoder, prefix := exported(t, l), []int{5, 9, 6}
		if slices.EqualFunc(logitsAfter(t, l, decoder, 0, prefix), logitsAfter(t, l, decoder, 1, prefix), func(a, b float32) bool { return near(float64(a), float64(b), 1e-4) }) {
			t.Error("the picture is forgotten")
		}
	})
}

func TestTheReceptiveFieldIsNineWords(t *testing.T) {
	l := start(t, &Learner{Model: tiny(trained.MaskedConv)}, 1)
	decoder, sentence := exported(t, l), slices.Repeat([]int{5}, 12)
	unchanged := logitsAfter(t, l, decoder, 0, sentence)
	for back := 1; back <= len(sentence); back++ {
		changed := slices.Clone(sentence)
		changed[len(sentence)-back] = 6
		if seen := !slices.Equal(logitsAfter(t, l, decoder, 0, changed), unchanged); seen != (back <= 9) {
			t.Errorf("the word %d back is seen: %v", back, seen)
		}
	}
}

func TestATinySetOverfits(t *testing.T) {
	eachDecoder(t, func(t *testing.T, model trained.Description) {
		l, batch := start(t, &Learner{Model: model, Clip: 5, Memory: 0.9}, 1), batchOf(4, 1)
		for step := range 200 {
			_, err := l.Step(t.Context(), batch, uint64(step))
			modelstest.Must(t, err)
		}
		decoder := exported(t, l)
		for _, lesson := range batch {
			tokens := lesson.Sentences[0].Tokens
			for i, want := range tokens {
				if logits := logitsAfter(t, l, decoder, lesson.Picture, tokens[:i]); slices.Index(logits, slices.Max(logits)) != want {
					t.Errorf("picture %d has the wrong word %d", lesson.Picture, i)
				}
			}
		}
	})
}

func TestAdamClippingAndAveragingFollowTheirFormulas(t *testing.T) {
	const clip, memory = 0.05, 0.15
	model := tiny(trained.MaskedConv)
	model.Width = 64 // more than one piece
	l, batch := start(t, &Learner{Model: model, Clip: clip, Memory: memory}, 1), batchOf(2, 2)
	p := l.Parts[0]
	first, second := make([]float64, len(p.Weights)), make([]float64, len(p.Weights))
	for step := 1.0; step <= 3; step++ {
		_, gradient := gradientsOf(t, l, batch)
		before, average, squares := slices.Clone(p.Weights), slices.Clone(p.Average), 0.0
		for _, value := range gradient {
			squares += float64(value) * float64(value)
		}
		_, err := l.Step(t.Context(), batch, 9)
		modelstest.Must(t, err)
		for i, value := range gradient {
			clipped := float64(value) * clip / math.Sqrt(squares)
			first[i], second[i] = 0.9*first[i]+0.1*clipped, 0.999*second[i]+0.001*clipped*clipped
			want := float64(before[i]) - p.Rate*first[i]/(1-math.Pow(0.9, step))/(math.Sqrt(second[i]/(1-math.Pow(0.999, step)))+1e-8)
			kept := min(memory, step/(step+9))
			if !near(float64(p.Weights[i]), want, 1e-5) || !near(float64(p.Average[i]), kept*float64(average[i])+(1-kept)*want, 1e-5) {
				t.Fatalf("step %v, weight %d: %v with the average %v, want %v", step, i, p.Weights[i], p.Average[i], want)
			}
		}
	}
}

func TestALossThatIsNotANumberChangesNothing(t *testing.T) {
	l := start(t, &Learner{Model: tiny(trained.MaskedConv), Clip: 5}, 1)
	before, batch := slices.Clone(l.Parts[0].Weights), batchOf(2, 1)
	batch[1].Sentences[0].Weight = float32(math.Inf(1))
	if _, err := l.Step(t.Context(), batch, 1); !errors.Is(err, ErrNotANumber) || !slices.Equal(l.Parts[0].Weights, before) {
		t.Errorf("error = %v", err)
	}
}

func TestDropoutDropsItsShareAndKeepsTheMean(t *testing.T) {
	const width, rate = 512, 0.1
	laid := layOut([]Lesson{{3, []Sentence{{make([]int, 200), 1}}}}, true)
	mask, dropped, sum := make([]float32, 200*width), 0.0, 0.0
	laid.mask(mask, width, rate, 1)
	for _, value := range mask {
		if sum += float64(value); value == 0 {
			dropped++
		}
	}
	if size := float64(len(mask)); !near(dropped/size, rate, 0.005) || !near(sum/size, 1, 0.005) {
		t.Errorf("%v were dropped, and the mean is %v", dropped/size, sum/size)
	}
}
