// Package speech says text aloud on this machine.
//
// A Queue decides what is said and when. It speaks through an Output, such as
// a Speaker, which plays a Voice on the sound device.
package speech

import (
	"context"
	"sync"
)

// Output says text.
type Output interface {
	// Speak returns when all has been said, or at once when ctx is cancelled.
	Speak(ctx context.Context, text string) error
}

// Queue lets one thing be said at a time. Its methods are safe for concurrent use, and only Wait blocks.
type Queue struct {
	output Output
	failed func(error)

	mutex     sync.Mutex
	waiting   []string
	interrupt context.CancelFunc
	idle      chan struct{} // nil while idle, and closed on becoming so
}

// NewQueue returns an idle queue. It calls failed with each error of the output's, and goes on.
func NewQueue(output Output, failed func(error)) *Queue {
	return &Queue{output: output, failed: failed, interrupt: func() {}}
}

// Say drops all that is being said or waiting, and says text.
func (q *Queue) Say(text string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.drop()
	q.add(text)
}

// Append says text after all that is waiting.
func (q *Queue) Append(text string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.add(text)
}

// Aside says text only if nothing else is being said. It suits progress, which goes stale.
func (q *Queue) Aside(text string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.idle == nil {
		q.add(text)
	}
}

// Stop drops all that is being said or waiting.
func (q *Queue) Stop() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.drop()
}

// Idle reports whether there is nothing left to say.
func (q *Queue) Idle() bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.idle == nil
}

// Wait returns when there is nothing left to say, or ctx is cancelled.
func (q *Queue) Wait(ctx context.Context) error {
	q.mutex.Lock()
	idle := q.idle
	q.mutex.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (q *Queue) drop() {
	q.waiting = nil
	q.interrupt()
}

func (q *Queue) add(text string) {
	if q.waiting = append(q.waiting, text); q.idle == nil {
		q.idle = make(chan struct{})
		go q.drain()
	}
}

func (q *Queue) drain() {
	for {
		ctx, text, more := q.next()
		if !more {
			return
		}
		if err := q.output.Speak(ctx, text); err != nil && ctx.Err() == nil {
			q.failed(err)
		}
	}
}

func (q *Queue) next() (ctx context.Context, text string, more bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.interrupt() // frees the last context
	if len(q.waiting) == 0 {
		close(q.idle)
		q.idle = nil
		return nil, "", false
	}
	text, q.waiting = q.waiting[0], q.waiting[1:]
	ctx, q.interrupt = context.WithCancel(context.Background())
	return ctx, text, true
}
