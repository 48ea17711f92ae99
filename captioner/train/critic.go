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

// drawsPerPicture is how many captions are drawn, beside the greedy one that measures progress.
const drawsPerPicture = 5

// critic is self-critical training (Rennie et al., 2017): a drawn caption is
// made likelier by as much as its CIDEr beats that of the model's other draws.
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
		var sentences [][]int
		var scores []float64
		for _, sentence := range searches[i].Sentences() {
			tokens := sentence.Tokens
			if sentence.Finished {
				tokens = append(slices.Clip(tokens), trained.End)
			}
			sentences, scores = append(sentences, tokens), append(scores, c.cider.Score(picture, c.decoder.Vocabulary.Words(tokens)))
		}
		lesson := learn.Lesson{Picture: picture}
		for n, advantage := range advantages(scores[1:]) {
			lesson.Sentences = append(lesson.Sentences, learn.Sentence{Tokens: sentences[1+n], Weight: float32(advantage / float64(len(batch)*drawsPerPicture))})
		}
		drawn, reward = append(drawn, lesson), reward+scores[0]/float64(len(batch))
	}
	return drawn, reward, nil
}

// advantages returns how far each score beats the mean of the others, so that they sum to zero.
// Against the greedy caption nearly all would be negative, and the odds that they lost
// would go to the unknown word, which is never drawn and so never pushed back.
func advantages(scores []float64) []float64 {
	var sum float64
	for _, score := range scores {
		sum += score
	}
	gains := make([]float64, len(scores))
	for i, score := range scores {
		gains[i] = score - (sum-score)/float64(len(scores)-1)
	}
	return gains
}
