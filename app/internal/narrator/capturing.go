package narrator

import (
	"context"
	"strings"
	"time"

	"descry/app/internal/screen"
	"descry/app/internal/settings"
)

// Look drops what was being done and said, and describes something on the screen.
func (n *Narrator) Look(target screen.Target) { n.capture(target, describe) }

// ReadScreen is as Look, and says all the text.
func (n *Narrator) ReadScreen(target screen.Target) { n.capture(target, read) }

func (n *Narrator) capture(target screen.Target, what verb) {
	n.startAfresh(func(ctx context.Context) {
		if n.config.View.Unflash() {
			time.Sleep(150 * time.Millisecond) // for what it covered to be drawn again
		}
		switch shot, err := screen.Capture(ctx, target, n.mentionDialog); {
		case err != nil:
			n.explain(ctx, Trouble(err))
		case shot.Paths != nil:
			n.describe(ctx, shot.Paths)
		default:
			n.speakOfShot(ctx, shot, what)
		}
	})
}

func (n *Narrator) speakOfShot(ctx context.Context, shot *screen.Shot, what verb) {
	seen := n.viewOf(shot)
	if shot.Pixels == nil {
		if err := n.preview(ctx, seen); err != nil {
			n.explain(ctx, Trouble(err))
			return
		}
	}
	// The panel would be taken for a change in a window that is being watched.
	n.unlessCancelled(ctx, func() { seen.flashed = n.Settings().Panel && n.watch.Err() != nil && shot.Kind != sampleKind })
	if n.awaitModel(ctx) {
		n.tell(ctx, seen, order{Verb: what, Full: n.Settings().FullDetail})
	}
}

func (n *Narrator) viewOf(shot *screen.Shot) *viewed {
	seen := &viewed{exhibit: exhibit{ID: n.exhibits.Add(1), Path: Source(shot), Shot: shot}, status: lookedAt(shot, nil), name: whatIs(shot)}
	if shot.Pixels != nil {
		seen.preview = shot.Pixels
	}
	return seen
}

func (n *Narrator) mentionDialog() { n.queue.Append(DialogWaiting) }

// SeekPermission has a desktop that asks before the first capture ask now. Call it while our window has the focus, since GNOME refuses otherwise.
func (n *Narrator) SeekPermission() {
	if !screen.NeedsPermission() || n.Settings().CaptureAllowed || n.sought.Swap(true) {
		return
	}
	n.working.Go(func() {
		_, err := screen.Capture(n.lifetime, screen.Target{Kind: screen.Whole}, n.mentionDialog)
		if err == nil {
			n.Change(func(s *settings.Settings) { s.CaptureAllowed = true })
		} else if n.lifetime.Err() == nil {
			n.Warn(Trouble(err))
		}
	})
}

// SetLocked stops all speech and capture while the session is locked.
func (n *Narrator) SetLocked(locked bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.locked = locked
	n.cancelJob()
	n.recital.mute(locked)
	n.config.View.Unflash()
}

// ToggleWatch starts describing the window in front each time that it changes, or stops.
func (n *Narrator) ToggleWatch() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.cancelJob(); n.watch.Err() == nil {
		n.cancelWatch()
		n.Announce(watchOff)
		return
	}
	ctx, cancel := context.WithCancel(n.lifetime)
	n.watch, n.cancelWatch, n.asked = ctx, cancel, true
	n.Announce(watchOn)
	n.config.View.Unflash()
	n.working.Go(func() {
		defer cancel()
		var last string
		for shot, err := range screen.Watch(ctx, screen.Target{Kind: screen.Window}, n.mentionDialog) {
			switch {
			case err != nil:
				n.queue.Append(Unwatched(err))
			case !n.awaitModel(ctx):
				return
			default:
				n.describeChange(ctx, n.viewOf(shot), &last)
			}
		}
	})
}

// describeChange waits for the user's own request to be done, and gives way to a new one. It cuts off only its own last description.
func (n *Narrator) describeChange(watching context.Context, seen *viewed, last *string) {
	n.mutex.Lock()
	busy, own := n.job, n.shown != nil && n.shown == n.watched
	n.mutex.Unlock()
	select {
	case <-busy.Done():
	case <-watching.Done():
	}
	ctx, cancel := context.WithCancel(watching)
	defer cancel()
	n.unlessCancelled(ctx, func() {
		if n.job != busy {
			cancel()
		} else {
			n.job, n.cancelJob = ctx, cancel
		}
	})
	var passages []report
	var texts []string
	err := n.place(ctx, order{Verb: describe, Exhibit: seen.exhibit}, func(told report) { passages, texts = append(passages, told), append(texts, told.Passage) })
	if err != nil {
		passages = []report{{Passage: Trouble(err)}}
	} else if strings.Join(texts, " ") == *last {
		return
	}
	n.unlessCancelled(ctx, func() { n.watched, *last = seen, strings.Join(texts, " ") })
	say := n.teller(ctx, seen, !own)
	for _, told := range passages {
		say(told)
	}
}
