package narrator

import (
	"context"
	"errors"

	"descry/app/internal/settings"
	"descry/models"
	"descry/speech"
)

// Download is what can be done about one.
type Download int

// The states.
const (
	NoDownload Download = iota
	DownloadOffered
	DownloadRunning
)

var errPaused = errors.New("paused")

// fetching runs open. If that lacks a model, and the user has agreed, it fetches it and runs open again.
func (n *Narrator) fetching(mayDownload bool, open func() error) error {
	err := open()
	listing, fetchable := Fetchable(err)
	if !fetchable || !mayDownload {
		return err
	}
	n.mutex.Lock()
	ctx := n.download
	n.mutex.Unlock()
	if ctx.Err() == nil {
		n.config.View.Offer(DownloadRunning)
		if !n.Settings().Downloading {
			n.Change(func(s *settings.Settings) { s.Downloading = true })
		}
		if err = n.config.Store.Pull(ctx, listing); err == nil {
			return open()
		}
	}
	if ctx.Err() != nil {
		return errors.Join(errPaused, context.Canceled)
	}
	return err
}

// wantsVoice is false for someone who will not hear one of ours.
func (n *Narrator) wantsVoice() bool {
	return !n.mouth.readerRuns() && !speech.IsDispatcher(n.Settings().Voice)
}

// offer says what is wrong, and offers the download if one would mend it. It returns what it said.
func (n *Narrator) offer(err error, said string) string {
	listing, fetchable := Fetchable(err)
	_, interrupted := errors.AsType[*models.DownloadError](err)
	_, full := errors.AsType[*models.SpaceError](err)
	if errors.Is(err, errPaused) {
		said = downloadPaused
	} else if fetchable {
		size := listing.Size()
		for name, wanted := range map[string]bool{models.Sorter: true, n.Settings().Voice: n.wantsVoice()} {
			if _, err := n.config.Store.Find(name); err != nil && wanted && name != listing.Name {
				other, _ := models.Listed(name)
				size += other.Size()
			}
		}
		said += " " + downloadOffer(size)
	}
	if fetchable || interrupted || full || errors.Is(err, errPaused) {
		n.config.View.Offer(DownloadOffered)
	}
	n.Warn(said)
	return said
}

func (n *Narrator) agree() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.download.Err() != nil {
		n.download, n.pauseDownload = context.WithCancel(n.lifetime)
	}
}

// endDownload withdraws the user's agreement, for this run and the next.
func (n *Narrator) endDownload() {
	n.mutex.Lock()
	n.pauseDownload()
	n.mutex.Unlock()
	if n.Settings().Downloading {
		n.Change(func(s *settings.Settings) { s.Downloading = false })
	}
}

// PauseDownload keeps what has been fetched so far.
func (n *Narrator) PauseDownload() {
	n.recital.interrupt()
	n.endDownload()
}

// Download is the user's agreement to fetch what is missing. It then describes what was waiting for that.
func (n *Narrator) Download() {
	n.recital.interrupt()
	n.agree()
	n.mutex.Lock()
	waiting := n.unanswered
	n.asked = n.asked && n.attempt != nil && !n.attempt.failed() || waiting != nil
	n.mutex.Unlock()
	if n.load(true); waiting != nil {
		n.Describe(waiting)
	}
}
