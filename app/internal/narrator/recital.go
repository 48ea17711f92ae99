package narrator

import (
	"context"
	"strings"
	"sync"

	"descry/speech"
)

// recital is the last result, and the listener's place in it. It stands between the queue and the voice, to see which passage is being said.
type recital struct {
	voice speech.Output
	queue *speech.Queue

	mutex    sync.Mutex
	passages []string
	// at is the passage last begun, and next the one that the queue will come to.
	at, next int
	// held means that passages are kept and not said. finished means that the last was said to its end.
	held, finished bool
	// muted means that nothing at all is said.
	muted bool
	// resumed is nil unless the listener has paused, and is closed when they go on.
	resumed chan struct{}
}

func newRecital(voice speech.Output, failed func(error)) *recital {
	r := &recital{voice: voice}
	r.queue = speech.NewQueue(r, failed)
	return r
}

// Speak implements speech.Output.
func (r *recital) Speak(ctx context.Context, text string) error {
	r.mutex.Lock()
	if r.muted {
		r.mutex.Unlock()
		return nil
	}
	own := ctx.Err() == nil && !r.held && r.next < len(r.passages) && r.passages[r.next] == text
	if own {
		r.at, r.next, r.finished = r.next, r.next+1, false
	}
	r.mutex.Unlock()
	err := r.voice.Speak(ctx, text)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if own && ctx.Err() == nil {
		r.finished = r.next == len(r.passages)
	}
	return err
}

// add says one more passage, or the first of a new result. It returns the text so far.
func (r *recital) add(passage string, first bool) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.finished = false; first {
		r.passages = []string{passage}
		r.playFrom(0)
	} else if r.passages = append(r.passages, passage); !r.held {
		r.queue.Append(passage)
	}
	return strings.Join(r.passages, "\n")
}

func (r *recital) text() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return strings.Join(r.passages, "\n")
}

// playFrom drops all that is being said, and says any openings and then the passages from one on.
func (r *recital) playFrom(at int, openings ...string) {
	r.queue.Stop()
	r.at, r.next, r.held, r.finished = at, at, false, false
	for _, text := range append(openings, r.passages[at:]...) {
		r.queue.Append(text)
	}
	if r.resumed != nil {
		close(r.resumed)
		r.resumed = nil
	}
}

func (r *recital) restart(openings ...string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.playFrom(0, openings...)
}

// interrupt stops all speech, and keeps the place.
func (r *recital) interrupt() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.held = true
	r.queue.Stop()
}

func (r *recital) mute(muted bool) {
	r.mutex.Lock()
	r.muted = muted
	r.mutex.Unlock()
	r.interrupt()
}

func (r *recital) paused() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.resumed != nil
}

// place returns the passage last begun.
func (r *recital) place() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.at
}

// interject says something short, and then goes on if a passage was being said.
func (r *recital) interject(text string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.held || r.finished || r.passages == nil {
		r.queue.Say(text)
	} else {
		r.playFrom(r.at, text)
	}
}

// togglePause reports whether it paused.
func (r *recital) togglePause() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.held {
		r.playFrom(r.at)
		return false
	}
	r.held, r.resumed = true, make(chan struct{})
	r.queue.Stop()
	return true
}

// skip reports false if that would go past the end.
func (r *recital) skip(passages int) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.at+passages >= len(r.passages) {
		return false
	}
	r.playFrom(max(0, r.at+passages))
	return true
}

// wait returns when nothing is being said and the listener has not paused.
func (r *recital) wait(ctx context.Context) error {
	for r.queue.Wait(ctx) == nil {
		r.mutex.Lock()
		resumed := r.resumed
		r.mutex.Unlock()
		if resumed == nil {
			break
		}
		select {
		case <-resumed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
