package cli

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"

	"descry/app/internal/narrator"
	"descry/app/internal/sources"
)

// sideBySide pictures are worked on at once, each with its share of the cores. One's decoder then waits for memory while another's eye computes.
const sideBySide = 2

// worthSharing is false where the first result matters more than the last.
func (v *viewing) worthSharing(all []sources.Source) bool {
	const many = 6
	return len(all) >= many && runtime.NumCPU() >= sideBySide && !v.voice.aloud && v.voice.wav == "" &&
		!slices.ContainsFunc(all, func(source sources.Source) bool { return source.Path == sources.StandardInput })
}

// ahead yields the same as files, in the same order, but with each result already worked out.
func (v *viewing) ahead(ctx context.Context, all []sources.Source) iter.Seq[sight] {
	v.options.Threads = max(1, runtime.NumCPU()/sideBySide)
	return func(yield func(sight) bool) {
		for ; len(all) > 0; all = all[1:] {
			first := v.sightOf(all[0], true)
			if first.err == nil && v.ready(ctx) == nil {
				break
			} else if !yield(first) {
				return
			}
		}
		ctx, cancel := context.WithCancel(ctx)
		var working sync.WaitGroup
		defer working.Wait()
		defer cancel()
		turns, places := make(chan chan sight, 2*sideBySide), make(chan struct{}, sideBySide)
		working.Go(func() {
			defer close(turns)
			for _, source := range all {
				turn := make(chan sight, 1)
				select {
				case turns <- turn:
				case <-ctx.Done():
					return
				}
				places <- struct{}{}
				working.Go(func() {
					turn <- v.settled(ctx, source)
					<-places
				})
			}
		})
		for turn := range turns {
			if !yield(<-turn) {
				return
			}
		}
	}
}

// settled lets the picture go, so that results which wait their turn take no memory.
func (v *viewing) settled(ctx context.Context, source sources.Source) sight {
	seen := v.sightOf(source, true)
	if seen.err != nil {
		return seen
	}
	result, err := v.view(ctx, seen.Subject, func(string) {})
	return sight{Subject: &narrator.Subject{Path: source.Path}, result: &result, err: err}
}
