package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"descry/captioner/dataset"
	"descry/captioner/internal/features"
)

// FewestToAdapt is two pictures to learn from, and one to hold out.
const FewestToAdapt = 3

// ErrTooFew means that an adapter would have nothing to learn from.
var ErrTooFew = errors.New("there are too few pictures for an adapter")

func enough(files, pictures int) error {
	switch {
	case pictures >= FewestToAdapt:
		return nil
	case pictures < files:
		return fmt.Errorf("%w: it needs %d different ones, and these %d files are copies of %d", ErrTooFew, FewestToAdapt, files, pictures)
	}
	return fmt.Errorf("%w: it needs %d, and has %d", ErrTooFew, FewestToAdapt, pictures)
}

// distinct joins the copies of each picture. If any copy is for training they all are, so that nothing held out has been learned.
func distinct(ctx context.Context, given []dataset.Example) (examples []dataset.Example, _ error) {
	hashes := make([]string, len(given))
	err := features.Each(ctx, len(given), func(_ context.Context, i int) error {
		found, _ := features.Identify(given[i].Path) // Whatever opens it names the fault.
		hashes[i] = cmp.Or(found.Hash, given[i].Path)
		return nil
	})
	places := map[string]int{}
	for i, one := range given {
		at, repeated := places[hashes[i]]
		if !repeated {
			places[hashes[i]], examples = len(examples), append(examples, one)
			continue
		}
		first := &examples[at]
		first.Captions = slices.Concat(first.Captions, slices.DeleteFunc(slices.Clone(one.Captions), func(c string) bool { return slices.Contains(first.Captions, c) }))
		if one.Split == dataset.Train {
			first.Split = dataset.Train
		}
	}
	return examples, err
}
