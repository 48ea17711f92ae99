package child

import (
	"context"
	"encoding/gob"
	"os"
	"os/signal"
	"slices"
	"sync"
	"time"
)

// Serve returns at once, unless this process is a child with the given role.
// Then it handles each question on a goroutine of its own, and exits when its parent does.
func Serve[Q, A any](role string, handle func(ctx context.Context, question Q, answer func(A))) {
	if !slices.Equal(os.Args[1:], []string{flag, role}) {
		return
	}
	signal.Ignore(os.Interrupt) // A terminal sends it to the parent too, which decides.
	var mutex sync.Mutex
	encoder, cancels := gob.NewEncoder(os.Stdout), map[uint64]context.CancelFunc{}
	respond := func(next response[A]) {
		mutex.Lock()
		defer mutex.Unlock()
		if next.End {
			delete(cancels, next.Call)
		}
		if encoder.Encode(next) != nil {
			os.Exit(1)
		}
	}
	go func() {
		for range time.Tick(beat) {
			respond(response[A]{})
		}
	}()
	for decoder := gob.NewDecoder(os.Stdin); ; {
		var next request[Q]
		if decoder.Decode(&next) != nil {
			os.Exit(0)
		}
		mutex.Lock()
		if !next.Cancel {
			ctx, cancel := context.WithCancel(context.Background())
			cancels[next.Call] = cancel
			go func() {
				defer cancel()
				handle(ctx, next.Question, func(answer A) { respond(response[A]{Call: next.Call, Answer: answer}) })
				respond(response[A]{Call: next.Call, End: true})
			}()
		} else if cancel := cancels[next.Call]; cancel != nil {
			cancel()
		}
		mutex.Unlock()
	}
}
