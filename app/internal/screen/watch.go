package screen

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"time"
)

// Watch yields a shot of the target, and another whenever it has really changed and settled. It stays with the
// window that it began on. A Passing error is yielded once, and any other is the last thing yielded.
func Watch(ctx context.Context, target Target, asking func()) iter.Seq2[*Shot, error] {
	return func(yield func(*Shot, error) bool) {
		const still, stirred = time.Second, 300 * time.Millisecond
		var frames change
		var last []byte
		var obstacle error
		for target.pixelsOnly = true; ctx.Err() == nil; {
			shot, err := Capture(ctx, target, asking)
			pause := still
			switch {
			case ctx.Err() != nil:
				return
			case Passing(err):
				if obstacle == nil && !yield(nil, err) {
					return
				}
			case err != nil:
				yield(nil, err)
				return
			case frames.atRest() && bytes.Equal(last, shot.Pixels.Pix):
			default:
				describe, stirring := frames.next(shot.Pixels)
				if target.window, last = shot.window, shot.Pixels.Pix; describe && !yield(shot, nil) {
					return
				}
				if stirring {
					pause = stirred
				}
			}
			obstacle = err
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
	}
}

// Passing reports whether Watch goes on after an error.
func Passing(err error) bool { return errors.Is(err, ErrCovered) || errors.Is(err, ErrLocked) }
