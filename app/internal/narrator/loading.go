package narrator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"descry/models"
	"descry/speech"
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
		if n.announceLoad(err); err == nil {
			n.equip(mayDownload)
		}
	})
	return started
}

// equip loads the sorter, or fetches it, while pictures are already being described.
func (n *Narrator) equip(mayDownload bool) {
	err := n.fetching(mayDownload, func() error { return n.place(n.lifetime, order{Verb: prepare}, nil) })
	if err == nil || n.lifetime.Err() != nil {
		return
	}
	said := Unsorted(err)
	if listing, fetchable := Fetchable(err); fetchable {
		said = fmt.Sprintf(downloadOffer, said, Size(listing.Size()))
	}
	n.config.View.OfferDownload(mendedByDownload(err))
	n.Warn(said)
}

// fetching runs open. If that lacks a model, and the user has agreed, it fetches it and runs open again.
func (n *Narrator) fetching(mayDownload bool, open func() error) error {
	err := open()
	if listing, fetchable := Fetchable(err); fetchable && mayDownload {
		if err = n.config.Store.Pull(n.lifetime, listing); err == nil {
			err = open()
		}
	}
	return err
}

func mendedByDownload(err error) bool {
	_, fetchable := Fetchable(err)
	_, interrupted := errors.AsType[*models.DownloadError](err)
	_, full := errors.AsType[*models.SpaceError](err)
	return fetchable || interrupted || full
}

func (n *Narrator) open(mayDownload bool) error {
	if !speech.IsESpeak(n.voice.name) {
		err := n.fetching(mayDownload, func() error {
			_, err := n.voice.Synthesise(n.lifetime, "", speech.NormalRate)
			return err
		})
		if err == nil {
			n.config.Mouth.SetVoice(&n.voice)
		} else if !errors.Is(err, models.ErrNotInstalled) && n.lifetime.Err() == nil {
			n.Warn(PlainVoice(err))
		}
	}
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
	listing, fetchable := Fetchable(err)
	n.config.View.OfferDownload(mendedByDownload(err))
	switch {
	case n.lifetime.Err() != nil:
	case err != nil:
		said := Trouble(err)
		if fetchable {
			said = fmt.Sprintf(downloadOffer, said, Size(listing.Size()+n.missingSize(n.config.Settings.Voice)+n.missingSize(models.Sorter)))
		}
		n.config.View.Show(nil, said)
		n.Warn(said)
	default:
		n.mutex.Lock()
		defer n.mutex.Unlock()
		if !n.asked {
			n.config.View.Show(nil, Invitation)
			n.queue.Append(ready)
		}
	}
}

func (n *Narrator) missingSize(name string) int64 {
	if _, err := n.config.Store.Find(name); err == nil {
		return 0
	}
	listing, _ := models.Listed(name)
	return listing.Size()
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

// Download is the user's agreement to fetch what is missing. It then describes what was waiting for that.
func (n *Narrator) Download() {
	n.config.View.OfferDownload(false)
	n.recital.interrupt()
	n.mutex.Lock()
	waiting := n.unanswered
	n.asked = n.asked && n.attempt != nil && !n.attempt.failed() || waiting != nil
	n.mutex.Unlock()
	if n.load(true); waiting != nil {
		n.Describe(waiting)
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
	return errors.Join(err, n.voice.Close())
}
