package train

import (
	"context"
	"math/rand/v2"
	"slices"

	"descry/captioner/internal/learn"
	"descry/captioner/internal/search"
	"descry/captioner/internal/trained"
	"descry/captioner/metrics"
	"descry/models/onnx"
)

// drawsPerPicture is how many captions are drawn, beside the greedy one.
const drawsPerPicture = 5

// critic is self-critical training (Rennie et al., 2017): a drawn caption is
// made likelier by as much as its CIDEr beats that of the model's own greedy one.
type critic struct {
	decoder *trained.Decoder
	see     func(ctx context.Context, pictures []int) ([]float32, error)
	cider   *metrics.CIDEr
}

func openCritic(ctx context.Context, learner *learn.Learner, captions [][][]string, device onnx.Device) (*critic, error) {
	signatures, err := learner.Model.ExportDecoder(ctx, learner.Dir, nil)
	if err != nil {
		return nil, err
	}
	decoder, err := learner.Model.OpenDecoder(learner.Dir, signatures, onnx.Options{Device: device})
	if err != nil {
		return nil, err
	}
	decoder.Weights = learner.Parts[0].Tensors(learner.Parts[0].Weights, "")

	// The end counts as a word, or the model learns to stop in mid-phrase: "a dog on a".
	references := make([][][]string, len(captions))
	for picture, own := range captions {
		for _, words := range own {
			references[picture] = append(references[picture], append(slices.Clip(words), learner.Model.Vocabulary[trained.End]))
		}
	}
	return &critic{decoder, learner.See, metrics.NewCIDEr(references)}, nil
}

func (c *critic) close() error {
	if c == nil {
		return nil
	}
	return c.decoder.Close()
}

// judge draws captions for a batch's pictures, and weights each by its advantage. It also returns the greedy captions' mean CIDEr.
func (c *critic) judge(ctx context.Context, batch []learn.Lesson, random *rand.Rand) (drawn []learn.Lesson, reward float64, err error) {
	pictures, searches := make([]int, len(batch)), make([]search.Search, len(batch))
	for i, lesson := range batch {
		pictures[i], searches[i] = lesson.Picture, search.Sample(trained.Bounds(1+drawsPerPicture), random)
	}
	cells, err := c.see(ctx, pictures)
	if err == nil {
		err = c.decoder.Decode(ctx, cells, searches, 1+drawsPerPicture)
	}
	if err != nil {
		return nil, 0, err
	}
	for i, picture := range pictures {
		lesson, baseline := learn.Lesson{Picture: picture}, 0.0
		for n, sentence := range searches[i].Sentences() {
			tokens := sentence.Tokens
			if sentence.Finished {
				tokens = append(slices.Clip(tokens), trained.End)
			}
			score := c.cider.Score(picture, c.decoder.Vocabulary.Words(tokens))
			if n == 0 {
				baseline = score
				continue
			}
			advantage := (score - baseline) / float64(len(batch)*drawsPerPicture)
			lesson.Sentences = append(lesson.Sentences, learn.Sentence{Tokens: tokens, Weight: float32(advantage)})
		}
		drawn, reward = append(drawn, lesson), reward+baseline/float64(len(batch))
	}
	return drawn, reward, nil
}
