package narrator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"descry/captioner"
	"descry/models"
	"descry/speech"
)

// attempt is one try at loading the captioner. Once done is closed, model is nil if it failed.
type attempt struct {
	done  chan struct{}
	model *captioner.Captioner
}

func (a *attempt) failed() bool {
	select {
	case <-a.done:
		return a.model == nil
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
				if <-current.done; current.model != nil {
					n.equip(current.model, true)
				}
			})
		}
		return current
	}
	started := &attempt{done: make(chan struct{})}
	n.attempt = started
	n.working.Go(func() {
		model, err := n.open(mayDownload)
		started.model = model
		close(started.done)
		if n.announceLoad(model, err); model != nil {
			n.equip(model, mayDownload)
		}
	})
	return started
}

// equip loads the sorter, or fetches it, while pictures are already being described.
func (n *Narrator) equip(model *captioner.Captioner, mayDownload bool) {
	err := n.fetching(mayDownload, func() error { return model.Prepare(n.lifetime) })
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

func (n *Narrator) open(mayDownload bool) (model *captioner.Captioner, err error) {
	ctx, store := n.lifetime, n.config.Store
	if n.voice == nil { // only the one attempt under way touches it
		err := n.fetching(mayDownload, func() (err error) {
			n.voice, err = speech.OpenVoice(store, n.config.Settings.Voice)
			return err
		})
		if err == nil {
			n.config.Mouth.SetVoice(n.voice)
		} else if !errors.Is(err, models.ErrNotInstalled) && ctx.Err() == nil {
			n.Warn(PlainVoice(err))
		}
	}
	err = n.fetching(mayDownload, func() (err error) {
		model, err = captioner.Open(ctx, store, captioner.Options{Model: n.config.Settings.Model, Device: n.config.Device})
		return err
	})
	return model, err
}

func (n *Narrator) announceLoad(model *captioner.Captioner, err error) {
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
		if model.DeviceReason() != "" {
			n.report(DeviceChosen(model.Device(), model.DeviceReason()))
		}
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

// awaitModel returns nil if the model could not be loaded, which has then been said, or if ctx is cancelled.
func (n *Narrator) awaitModel(ctx context.Context) *captioner.Captioner {
	const patience = 3 * time.Second
	current := n.load(false)
	for slow := time.After(patience); ; {
		select {
		case <-current.done:
			return current.model
		case <-slow:
			n.queue.Append(stillLoading)
		case <-ctx.Done():
			return nil
		}
	}
}

// Download is the user's agreement to fetch what is missing. It then describes what was waiting for that.
func (n *Narrator) Download() {
	n.config.View.OfferDownload(false)
	n.recital.interrupt()
	n.mutex.Lock()
	waiting := n.unanswered
	n.asked = waiting != nil
	n.mutex.Unlock()
	if n.load(true); waiting != nil {
		n.Describe(waiting)
	}
}

// Close stops all work, waits for it, and frees the models.
func (n *Narrator) Close() error {
	n.closing()
	n.working.Wait()
	n.queue.Stop()
	err := n.queue.Wait(context.Background())
	if n.attempt != nil && n.attempt.model != nil {
		err = errors.Join(err, n.attempt.model.Close())
	}
	if n.voice != nil {
		err = errors.Join(err, n.voice.Close())
	}
	return err
}
