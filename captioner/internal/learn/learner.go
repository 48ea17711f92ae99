package learn

import (
	"context"
	"errors"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"descry/captioner/internal/encoder"
	"descry/captioner/internal/smolvlm"
	"descry/captioner/internal/trained"
	"descry/models/onnx"
)

// ErrNotANumber means that the loss or its gradient is not a finite number. The weights were left as they were.
var ErrNotANumber = errors.New("the loss is not a number")

// Learner trains a captioner, a batch at a time. Set its fields, then call Open.
type Learner struct {
	Model trained.Description
	// Course, if set, is learned in place of Model. See then gives picture tokens.
	Course *smolvlm.Course
	// Encoder is nil if it is frozen.
	Encoder *encoder.Encoder
	// Parts holds the decoder's parameters, and then the encoder's if it is learned.
	Parts []*Parameters
	// See returns pictures' cells or, if the encoder is learned, their pixels. Replicas call it at the same time.
	See func(ctx context.Context, pictures []int) ([]float32, error)
	// Dropout is the share that is dropped. Clip is the largest gradient norm,
	// and Memory the share of the weights' average that each step keeps.
	Dropout, Clip, Memory float64
	// Dir is for the graphs' files, and TraceDir is as in onnx.Options.
	Dir, TraceDir string
	// Watched keeps Parts up to date after every step, with no need to Fetch.
	Watched bool

	replicas []*replica
	vectors  *vectors
	// card is nil unless the vectors stay on one.
	card *card
}

// Open makes a replica on each device. The first also runs the optimiser.
func (l *Learner) Open(ctx context.Context, devices []onnx.Device) (err error) {
	threads := 0
	if len(devices) > 1 {
		threads = max(1, runtime.GOMAXPROCS(0)/len(devices))
	}
	for number, device := range devices {
		options := onnx.Options{Device: device, Threads: threads, TraceDir: l.TraceDir}
		l.replicas = append(l.replicas, &replica{Learner: l, number: number, options: options, graphs: map[int]*lossGraph{}, atOnce: l.picturesAtOnce()})
	}
	if l.vectors, err = openVectors(ctx, l.Dir, devices[0]); err == nil && l.fitsCard(devices) {
		err = l.openCard(ctx, devices[0])
	}
	if err == nil && l.Course != nil {
		err = l.openCourse(ctx)
	}
	return err
}

// Close frees the graphs. A nil learner has nothing to free.
func (l *Learner) Close() error {
	if l == nil || l.vectors == nil {
		return nil
	}
	err := l.vectors.close()
	if l.card != nil {
		err = errors.Join(err, l.card.copier.Close())
	}
	for _, one := range l.replicas {
		err = errors.Join(err, one.close())
	}
	return err
}

// picturesAtOnce bounds memory. A larger batch is done in turns, and its gradients added.
func (l *Learner) picturesAtOnce() int {
	const frozen, learnedPixels = 64, 4 * 224 * 224
	if l.Course != nil {
		return 1
	} else if l.Encoder == nil {
		return frozen
	}
	return max(1, learnedPixels/int(l.Encoder.Size*l.Encoder.Size))
}

// Gradients shares a batch among the replicas. It returns the loss, and a
// gradient for each part, which holds until the next call and is absent if it stays on a card. The seed is dropout's.
func (l *Learner) Gradients(ctx context.Context, batch []Lesson, seed uint64) (loss float64, gradients [][]float32, err error) {
	busy := l.replicas[:min(len(l.replicas), len(batch))]
	losses := make([]float64, len(busy))
	var group errgroup.Group
	for i, one := range busy {
		group.Go(func() (err error) {
			losses[i], err = one.learn(ctx, batch[i*len(batch)/len(busy):(i+1)*len(batch)/len(busy)], seed)
			return err
		})
	}
	err = group.Wait()
	for i, one := range busy {
		if loss += losses[i]; i > 0 && err == nil {
			err = l.add(ctx, busy[0].total, one.total)
		}
	}
	return loss, busy[0].total, err
}

func (l *Learner) add(ctx context.Context, totals, parts [][]float32) (err error) {
	for i, total := range totals {
		err = errors.Join(err, l.vectors.addTo(ctx, total, parts[i]))
	}
	return err
}

// Step learns from a batch, and returns its loss. If it is cancelled, nothing has changed.
func (l *Learner) Step(ctx context.Context, batch []Lesson, seed uint64) (float64, error) {
	loss, gradients, err := l.Gradients(ctx, batch, seed)
	if err != nil {
		return 0, err
	}
	var squares float64
	for i := range l.Parts {
		var sum float64
		if l.card != nil {
			sum, err = l.card.sumOfSquares(ctx, i)
		} else {
			sum, err = l.vectors.sumOfSquares(ctx, gradients[i])
		}
		if err != nil {
			return 0, err
		}
		squares += sum
	}
	if math.IsNaN(loss+squares) || math.IsInf(loss+squares, 0) {
		return 0, ErrNotANumber
	}
	ctx = context.WithoutCancel(ctx) // Half a step could not be resumed.
	for i, part := range l.Parts {
		if numbers := part.advance(min(1, l.Clip/math.Sqrt(squares)), l.Memory); l.card != nil {
			err = l.card.update(ctx, i, part, numbers)
		} else {
			err = l.vectors.update(ctx, part, gradients[i], numbers)
		}
		if err != nil {
			return 0, err
		}
	}
	return loss, nil
}
