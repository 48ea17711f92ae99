// Package child runs work in a second copy of this program, so that a native crash or a hang there is survived.
package child

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// How a child can fail. The next call starts another.
var (
	ErrCrashed = errors.New("the child process ended")
	ErrHung    = errors.New("the child process stopped answering")
	// ErrClosed is what Close gives the calls under way.
	ErrClosed = fmt.Errorf("the child process was closed: %w", context.Canceled)
)

// flag is the first argument of a child, and its role the second.
const flag = "--child"

// A child sends a pulse each beat, and is killed once it has missed so many.
const (
	beat       = time.Second
	mostMissed = 8
)

// request starts a call, or cancels it.
type request[Q any] struct {
	Call     uint64
	Question Q
	Cancel   bool
}

// response is an answer, the end of a call, or a pulse if its call is zero.
type response[A any] struct {
	Call   uint64
	Answer A
	End    bool
}

// Process is a child that takes questions of one type, and gives each any number of answers. It is safe for concurrent use.
type Process[Q, A any] struct {
	Role string
	// Lost, if set, is told how long a child lived, when one fails.
	Lost func(lived time.Duration)

	mutex   sync.Mutex
	current *life[Q, A]
	calls   uint64
}

// life is one child, from its start to its end.
type life[Q, A any] struct {
	// over is done, with the reason as its cause, when the child is to end. gone is closed when it has.
	over context.Context
	end  context.CancelCauseFunc
	gone chan struct{}

	outbox chan request[Q]
	missed atomic.Int32
	// waiting has an inbox for each call.
	waiting sync.Map
}

// Call passes each answer to use, and returns when there are no more, or at once if ctx is cancelled.
// A child that takes longer than patience over one answer is taken to have hung.
func (p *Process[Q, A]) Call(ctx context.Context, question Q, patience time.Duration, use func(A)) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	l, call, err := p.alive()
	if err != nil {
		return err
	}
	inbox := &inbox[A]{filled: make(chan struct{}, 1)}
	l.waiting.Store(call, inbox)
	defer l.waiting.Delete(call)
	if err := l.send(ctx, request[Q]{Call: call, Question: question}); err != nil {
		return err
	}
	defer func() {
		if ctx.Err() != nil {
			go l.send(context.Background(), request[Q]{Call: call, Cancel: true}) //nolint:errcheck // A child that has ended has nothing to cancel.
		}
	}()
	for {
		select {
		case <-inbox.filled:
			for _, next := range inbox.take() {
				if next.End || ctx.Err() != nil {
					return ctx.Err()
				}
				use(next.Answer)
			}
		case <-time.After(patience):
			l.end(ErrHung)
		case <-l.over.Done():
			return context.Cause(l.over)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *life[Q, A]) send(ctx context.Context, sent request[Q]) error {
	select {
	case l.outbox <- sent:
		return nil
	case <-l.over.Done():
		return context.Cause(l.over)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// alive returns the child, which it starts if need be, and a number for a call.
func (p *Process[Q, A]) alive() (_ *life[Q, A], call uint64, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.current == nil || p.current.over.Err() != nil {
		if p.current, err = p.start(); err != nil {
			return nil, 0, fmt.Errorf("starting a child process: %w", err)
		}
	}
	p.calls++
	return p.current, p.calls, nil
}

func (p *Process[Q, A]) start() (*life[Q, A], error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	l := &life[Q, A]{gone: make(chan struct{}), outbox: make(chan request[Q])}
	l.over, l.end = context.WithCancelCause(context.Background())
	command := exec.CommandContext(l.over, self, flag, p.Role)
	command.Stderr = os.Stderr
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		l.end(err)
		return nil, err
	}
	go l.write(in)
	go l.watch()
	go func() {
		started := time.Now()
		l.read(out)
		l.end(ErrCrashed)
		_ = command.Wait() // It has been killed, or has said why on standard error.
		if close(l.gone); p.Lost != nil && !errors.Is(context.Cause(l.over), ErrClosed) {
			p.Lost(time.Since(started))
		}
	}()
	return l, nil
}

func (l *life[Q, A]) write(in io.Writer) {
	for encoder := gob.NewEncoder(in); l.over.Err() == nil; {
		select {
		case next := <-l.outbox:
			if encoder.Encode(next) != nil {
				l.end(ErrCrashed)
			}
		case <-l.over.Done():
		}
	}
}

func (l *life[Q, A]) read(out io.Reader) {
	for decoder := gob.NewDecoder(out); ; {
		var next response[A]
		if decoder.Decode(&next) != nil {
			return
		}
		l.missed.Store(0)
		waiting, _ := l.waiting.Load(next.Call)
		if box, wanted := waiting.(*inbox[A]); wanted {
			box.put(next)
		}
	}
}

// watch counts beats and not time, which also passes while both processes are suspended.
func (l *life[Q, A]) watch() {
	for l.missed.Add(1) <= mostMissed {
		select {
		case <-time.After(beat):
		case <-l.over.Done():
			return
		}
	}
	l.end(ErrHung)
}

// Close kills the child, and waits for it to go.
func (p *Process[Q, A]) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.current != nil {
		p.current.end(ErrClosed)
		<-p.current.gone
	}
}
