package narrator

import (
	"context"
	"errors"
	"sync"
	"time"
)

// precedence makes a folder's job give way to what the user is waiting for.
type precedence struct {
	// urgent is read-locked by each such request.
	urgent sync.RWMutex
	mutex  sync.Mutex
	yield  context.CancelFunc
}

// take returns the function that gives it back.
func (p *precedence) take() func() {
	p.urgent.RLock()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.yield != nil {
		p.yield()
	}
	return p.urgent.RUnlock
}

// whenFree runs work while nothing is urgent, and from its start again if something becomes so.
func (p *precedence) whenFree(ctx context.Context, work func(context.Context) error) error {
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		if !p.urgent.TryLock() {
			continue
		}
		turn, yield := context.WithCancel(ctx)
		p.mutex.Lock()
		p.yield = yield
		p.mutex.Unlock()
		p.urgent.Unlock()
		err := work(turn)
		interrupted := turn.Err() != nil || errors.Is(err, context.Canceled)
		if yield(); !interrupted {
			return err
		}
	}
	return ctx.Err()
}
