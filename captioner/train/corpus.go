package train

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"descry/captioner/dataset"
	"descry/captioner/internal/features"
	"descry/captioner/internal/learn"
)

// example is a picture that has been read.
type example struct {
	dataset.Example
	picture features.Picture
}

func picturesOf(examples []example) []features.Picture {
	pictures := make([]features.Picture, len(examples))
	for i, one := range examples {
		pictures[i] = one.picture
	}
	return pictures
}

// prepare caches the examples' features, and leaves out the pictures that are broken.
func prepare(ctx context.Context, source *features.Source, given []dataset.Example, cacheLimit int64, observer Observer) ([]example, error) {
	examples, faults := make([]example, len(given)), make([]error, len(given))
	err := features.Each(ctx, len(given), func(_ context.Context, i int) error {
		examples[i].Example = given[i]
		examples[i].picture, _ = features.Identify(given[i].Path) // Fill names the fault.
		examples[i].picture.Path = given[i].Path
		return nil
	})
	if err != nil {
		return nil, err
	}
	reserved, err := source.Reserve(picturesOf(examples), cacheLimit)
	if err != nil {
		return nil, err
	}
	observer.Reserved(reserved)
	advance := counter(observer, Encoding, reserved.Missing)
	err = source.Fill(ctx, picturesOf(examples), func(i int, fault error) {
		faults[i] = fault
		advance(1)
	})
	var whole []example
	for i, fault := range faults {
		if fault != nil {
			observer.Skipped(dataset.Skipped{Source: given[i].Path, Reason: fault})
		} else {
			whole = append(whole, examples[i])
		}
	}
	return whole, errors.Join(err, source.Release())
}

// corpus is a data set, ready to train on.
type corpus struct {
	training, validation []example
	words                [][][]string // each training picture's captions
	lessons              []learn.Lesson
}

func newCorpus(examples []example) (*corpus, error) {
	c := &corpus{}
	for _, one := range examples {
		if one.Split == dataset.Validation {
			c.validation = append(c.validation, one)
		} else {
			c.training = append(c.training, one)
		}
	}
	if len(c.validation) == 0 && len(c.training) > 1 { // all that were held out are broken
		c.training, c.validation = c.training[1:], c.training[:1]
	}
	if len(c.training) == 0 || len(c.validation) == 0 {
		return nil, fmt.Errorf("training needs a whole picture to learn from and another to validate with, and there are %d and %d\n%s",
			len(c.training), len(c.validation), dataset.Layouts)
	}
	return c, nil
}

// spell cuts each training caption into what encode will be given.
func (c *corpus) spell(words func(caption string) []string) {
	for _, one := range c.training {
		var captions [][]string
		for _, caption := range one.Captions {
			captions = append(captions, words(caption))
		}
		c.words = append(c.words, captions)
	}
}

func (c *corpus) captions() [][]string { return slices.Concat(c.words...) }

// fingerprint changes with any picture or caption, and not when the folder moves.
func (c *corpus) fingerprint() string {
	var all []byte
	for _, one := range slices.Concat(c.training, c.validation) {
		all = fmt.Appendf(all, "%s %s %q\n", one.picture.Hash, one.Split, one.Captions)
	}
	return fmt.Sprintf("%x", sha256.Sum256(all))
}

func (c *corpus) encode(encode func(words []string) []int) {
	for picture, captions := range c.words {
		lesson := learn.Lesson{Picture: picture}
		for _, words := range captions {
			lesson.Sentences = append(lesson.Sentences, learn.Sentence{Tokens: encode(words)})
		}
		c.lessons = append(c.lessons, lesson)
	}
}

// picturesPerStep keeps a picture's captions together, so that its cells are read and projected once.
func (c *corpus) picturesPerStep(setup Setup) int {
	const paperBatch, fewestSteps = 64, 30
	captions, batch := len(c.captions()), setup.Batch
	if batch == 0 && setup.Architecture == Adapter {
		return 2
	} else if batch == 0 {
		batch = min(max(captions/fewestSteps, 4), paperBatch)
	}
	return max(1, (batch*len(c.lessons)+captions/2)/captions)
}

// batches returns an epoch's steps. Pictures with captions of like length go together, which leaves little padding.
func (c *corpus) batches(setup Setup, epoch int) [][]learn.Lesson {
	const stepsSortedTogether = 16
	random, size := rand.New(rand.NewPCG(setup.Seed, uint64(epoch))), c.picturesPerStep(setup)
	lessons := slices.Clone(c.lessons)
	random.Shuffle(len(lessons), func(i, j int) { lessons[i], lessons[j] = lessons[j], lessons[i] })
	for pool := range slices.Chunk(lessons, stepsSortedTogether*size) {
		slices.SortStableFunc(pool, func(a, b learn.Lesson) int { return learn.Tokens(a) - learn.Tokens(b) })
	}
	steps := slices.Collect(slices.Chunk(lessons, size))
	random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	if setup.EpochSteps > 0 {
		steps = steps[:min(len(steps), setup.EpochSteps)]
	}
	return steps
}

// evenly returns a batch whose loss is the mean over its tokens.
func evenly(batch []learn.Lesson) []learn.Lesson {
	weight, weighted := 1/float32(learn.Tokens(batch...)), slices.Clone(batch)
	for i, lesson := range weighted {
		weighted[i].Sentences = slices.Clone(lesson.Sentences)
		for j := range lesson.Sentences {
			weighted[i].Sentences[j].Weight = weight
		}
	}
	return weighted
}
