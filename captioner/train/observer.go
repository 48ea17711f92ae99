package train

import (
	"time"

	"descry/captioner/dataset"
	"descry/captioner/internal/features"
	"descry/models/onnx"
)

// Observer is told how a job goes. It is called from one goroutine at a time.
type Observer interface {
	Chose(onnx.Choice)
	Skipped(dataset.Skipped)
	// Reserved comes before pictures are encoded.
	Reserved(Reservation)
	Planned(Plan)
	// Advanced is called after every step and picture.
	Advanced(Progress)
	// Scored comes after each epoch, which is the history's last.
	Scored(History) error
}

// Reservation is how pictures' features fit in the cache.
type Reservation = features.Reservation

// Plan is what a run will do.
type Plan struct {
	Design
	// Encoder is, for an adapter, its base.
	Encoder                               string
	Training, Captions, Validation, Words int
	Skipped                               int
	Parameters, Batch, EpochSteps         int
	// Resumed is the epoch that a resumed run is in or has finished, and has the number zero otherwise.
	Resumed Epoch
}

// Task is a long piece of work.
type Task int

// The tasks.
const (
	Encoding Task = iota
	Learning
	Captioning
	// Comparing counts two captions for each picture.
	Comparing
)

// Progress is how far a task has got.
type Progress struct {
	Task        Task
	Done, Total int
	// Epoch is set when Learning, and is one of at most Epochs.
	Epoch  Epoch
	Epochs int
	// Left is for the task or, when Learning, for all epochs at this pace.
	Left time.Duration
}

// Share is how much is done, from 0 to 1, of the task or of all its epochs.
func (p Progress) Share() float64 {
	share := float64(p.Done) / float64(max(1, p.Total))
	if p.Task == Learning {
		return (float64(p.Epoch.Number-1) + share) / float64(p.Epochs)
	}
	return share
}

// counter reports the progress of a task that has started now.
func counter(observer Observer, task Task, total int) (advance func(by int)) {
	started, done := time.Now(), 0
	return func(by int) {
		done += by
		left := time.Since(started) / time.Duration(done) * time.Duration(max(0, total-done))
		observer.Advanced(Progress{Task: task, Done: done, Total: total, Left: left})
	}
}
