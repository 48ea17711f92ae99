package narrator

import (
	"context"
	"errors"
	"time"

	"descry/app/internal/child"
	"descry/models"
)

// attempt is one try at loading the captioner. Once done is closed, loaded says how it went.
type attempt struct {
	done   chan struct{}
	loaded bool
}

func (a *attempt) failed() bool {
	select {
	case <-a.done:
		return !a.loaded
	default:
		return false
	}
}

// load returns the attempt that has succeeded or is under way, or else starts one.
func (n *Narrator) load(mayDownload bool) *attempt {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if current := n.attempt; current != nil && !current.failed() {
		if mayDownload {
			n.working.Go(func() {
				if <-current.done; current.loaded {
					n.openVoice(true)
					n.equip(true)
				}
			})
		}
		return current
	}
	started := &attempt{done: make(chan struct{})}
	n.attempt = started
	n.working.Go(func() {
		err := n.open(mayDownload)
		started.loaded = err == nil
		close(started.done)
		if errors.Is(err, child.ErrClosed) { // Another model has been chosen.
			return
		}
		if n.announceLoad(err); err == nil {
			n.equip(mayDownload)
		}
	})
	return started
}

// equip loads the sorter, or fetches it, while pictures are already being described.
func (n *Narrator) equip(mayDownload bool) {
	switch err := n.fetching(mayDownload, func() error { return n.place(n.lifetime, order{Verb: prepare}, nil) }); {
	case n.lifetime.Err() != nil || errors.Is(err, child.ErrClosed):
	case err != nil:
		n.offer(err, Unsorted(err))
	case mayDownload:
		if n.Settings().Downloading {
			n.config.View.Status(downloadDone)
			n.queue.Append(downloadDone)
		}
		n.endDownload()
		n.config.View.Offer(NoDownload)
	}
}

func (n *Narrator) openVoice(mayDownload bool) {
	err := n.fetching(mayDownload && n.wantsVoice(), func() error { return n.mouth.load(n.lifetime) })
	if err != nil && !errors.Is(err, models.ErrNotInstalled) && !errors.Is(err, context.Canceled) && n.lifetime.Err() == nil {
		n.Warn(PlainVoice(err))
	}
}

func (n *Narrator) open(mayDownload bool) error {
	n.openVoice(mayDownload)
	return n.fetching(mayDownload, func() error { return n.place(n.lifetime, order{Verb: load}, nil) })
}

// rewarm loads the models in a new child, unless the last failed so soon that this could go on for ever. The next request starts one anyway.
func (n *Narrator) rewarm(lived time.Duration) {
	const soon = 20 * time.Second
	n.config.Log(childLost)
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if lived > soon && n.lifetime.Err() == nil && n.attempt != nil && !n.attempt.failed() {
		n.working.Go(func() { _ = n.place(n.lifetime, order{Verb: prepare}, nil) }) // The next request says why, if this fails.
	}
}

func (n *Narrator) announceLoad(err error) {
	switch {
	case n.lifetime.Err() != nil:
	case err != nil:
		n.config.View.Show(nil, n.offer(err, Trouble(err)))
	default:
		n.mutex.Lock()
		defer n.mutex.Unlock()
		if !n.asked {
			n.config.View.Show(nil, Invitation)
			n.queue.Append(ready + map[bool]string{false: " " + trySample}[n.Settings().Welcomed])
		}
	}
}

// awaitModel reports false if the model could not be loaded, which has then been said, or if ctx is cancelled.
func (n *Narrator) awaitModel(ctx context.Context) bool {
	const noticeable = 3 * time.Second
	current := n.load(false)
	for slow := time.After(noticeable); ; {
		select {
		case <-current.done:
			return current.loaded
		case <-slow:
			n.queue.Append(stillLoading)
		case <-ctx.Done():
			return false
		}
	}
}

// Close stops all work, waits for it, and frees the models.
func (n *Narrator) Close() error {
	n.mutex.Lock()
	n.closing()
	n.locked = true // so that no more work starts
	n.mutex.Unlock()
	n.working.Wait()
	n.recital.mute(true)
	err := n.queue.Wait(context.Background())
	n.desk.Close()
	n.coach.gym.Close()
	n.mouth.booth.Close()
	return err
}
