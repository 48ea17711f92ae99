// Package resident is the desktop program without its window. It turns global keys and messages into requests of a narrator.
package resident

import (
	"context"
	"errors"
	"maps"
	"sync"

	"descry/app/internal/action"
	"descry/app/internal/hotkey"
	"descry/app/internal/ipc"
	"descry/app/internal/narrator"
	"descry/app/internal/screen"
	"descry/app/internal/screenreader"
	"descry/app/internal/session"
	"descry/app/internal/settings"
)

// Window is what has to be done to one. Its methods are called from any goroutine.
type Window interface {
	// Review brings it to the front, with the focus on the last result. It calls giveBack when the user leaves with Escape.
	Review(giveBack func())
	Quit()
}

// Resident waits for keys and messages.
type Resident struct {
	Narrator *narrator.Narrator
	Window   Window

	rebind     chan struct{}
	mutex      sync.Mutex
	bound      map[action.Action]string
	keyTrouble string
	locked     bool
}

// New returns one whose narrator and window are still to be set.
func New() *Resident { return &Resident{rebind: make(chan struct{}, 1)} }

// Adopted binds the keys afresh if they have changed.
func (r *Resident) Adopted(was, is settings.Settings) {
	if !maps.Equal(was.Keys, is.Keys) {
		select {
		case r.rebind <- struct{}{}:
		default:
		}
	}
}

// Run serves until ctx is done, and then closes the server.
func (r *Resident) Run(ctx context.Context, server *ipc.Server) error {
	var all sync.WaitGroup
	defer all.Wait()
	all.Go(func() { server.Serve(func(message ipc.Message) (string, error) { return r.handle(ctx, message) }) })
	all.Go(func() { r.holdKeys(ctx) })
	all.Go(func() { _ = screenreader.Enable(ctx) }) // With no accessibility bus, pictures are found in the pixels.
	all.Go(func() {
		session.Watch(ctx, func(locked bool) {
			r.Narrator.SetLocked(locked)
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.locked = locked
		})
	})
	<-ctx.Done()
	return server.Close()
}

// Bound returns the name of each global key that works.
func (r *Resident) Bound() map[action.Action]string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.bound
}

func (r *Resident) handle(ctx context.Context, message ipc.Message) (string, error) {
	switch start := message.Start; {
	case message.Last:
		return r.Narrator.Last(), nil
	case message.Reload:
		r.Narrator.Reload()
	case message.KeyTrouble:
		r.mutex.Lock()
		defer r.mutex.Unlock()
		return r.keyTrouble, nil
	case start != nil:
		r.startAgain(ctx, *start)
	default:
		act, err := action.Parse(string(message.Action))
		if err != nil {
			return "", err
		}
		return "", r.Do(ctx, act)
	}
	return "", nil
}

func (r *Resident) startAgain(ctx context.Context, start ipc.Start) {
	if start.MayDownload {
		r.Narrator.Download()
	}
	if !start.Background {
		_ = r.Do(ctx, action.Review) // It is refused only while nobody is there.
	}
	var paths []string
	for _, path := range start.Paths {
		paths = append(paths, string(path))
	}
	if paths != nil {
		r.Narrator.Describe(paths)
	}
}

// Do returns once the action has begun.
func (r *Resident) Do(ctx context.Context, act action.Action) error {
	r.mutex.Lock()
	locked := r.locked
	r.mutex.Unlock()
	if locked && act != action.Quit {
		return errors.New(narrator.Trouble(screen.ErrLocked))
	}
	switch n := r.Narrator; act {
	case action.Window, action.Screen, action.Pointer, action.Focus, action.Clipboard:
		n.Look(screen.Target{Kind: screen.Kind(act)})
	case action.Read:
		n.ReadScreen(screen.Target{Kind: screen.Window})
	case action.More:
		n.More()
	case action.Next:
		n.Step(1)
	case action.Previous:
		n.Step(-1)
	case action.Review:
		r.Window.Review(screen.NoteFocus(ctx))
	case action.Repeat:
		n.Repeat()
	case action.Stop:
		n.Stop()
	case action.Watch:
		n.ToggleWatch()
	case action.Keys:
		n.Tell(narrator.KeyList(r.Bound()))
	case action.Quit:
		r.Window.Quit()
	}
	return nil
}

// holdKeys binds the keys in the settings, and again whenever those change.
func (r *Resident) holdKeys(ctx context.Context) {
	for ctx.Err() == nil {
		holding, release := context.WithCancel(ctx)
		var listening sync.WaitGroup
		listening.Go(func() { r.listen(holding, hotkey.Changed(r.Narrator.Settings().Keys)) })
		select {
		case <-r.rebind:
		case <-ctx.Done():
		}
		release()
		listening.Wait()
	}
}

func (r *Resident) listen(ctx context.Context, keys hotkey.Bindings) {
	var told bool
	note := func(bound map[action.Action]string, trouble string) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.bound, r.keyTrouble = bound, trouble; trouble != "" {
			r.Narrator.Warn(trouble)
		} else if hint := narrator.KeyHint(bound); !told && hint != "" {
			r.Narrator.Hint(hint)
		}
		told = true
	}
	err := hotkey.Listener{
		Purpose: narrator.Purpose,
		Bound:   func(outcome hotkey.Outcome) { note(outcome.Bound, narrator.Clash(outcome.Taken, keys)) },
		Pressed: func(act action.Action) { _ = r.Do(ctx, act) }, // A locked session is silent.
	}.Listen(ctx, keys)
	if err != nil {
		note(nil, narrator.NoKeys(err))
	}
}
