package narrator

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"descry/app/internal/history"
	"descry/app/internal/settings"
	"descry/app/internal/sources"
)

// batch is a job of several pictures. It goes on behind other requests, and outlives them.
type batch struct {
	history.Batch
	ctx    context.Context
	cancel context.CancelCauseFunc
	// advanced has a token whenever another picture may be done.
	advanced chan struct{}
}

// worthAWord is how many pictures a job needs for its end to be spoken.
const worthAWord = 10

// errDropped is why a job that should not be resumed was cancelled.
var errDropped = errors.New("dropped")

// describeAll starts a job in place of the last, and says each result in its turn for as long as nothing else is asked.
func (n *Narrator) describeAll(ctx context.Context, all []sources.Source) {
	job, faults := history.Batch{ID: time.Now().UnixNano()}, map[history.File]error{}
	for _, source := range all {
		file := fileOf(source.Path)
		job.Files, faults[file] = append(job.Files, file), source.Fault
	}
	var b *batch
	if n.unlessCancelled(ctx, func() { b = n.begin(job, faults) }); b == nil {
		return
	}
	for i := range all {
		done := n.history.Of(job.ID)
		for ; len(done) <= i; done = n.history.Of(job.ID) {
			if b.ctx.Err() != nil && len(n.history.Of(job.ID)) <= i {
				return
			}
			select {
			case <-b.advanced:
			case <-b.ctx.Done():
			case <-ctx.Done():
				return
			}
		}
		n.recite(ctx, done[i], position(all[i].Path, i+1, len(all)), i > 0)
	}
}

func fileOf(path string) history.File {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return history.File(path)
	}
	return history.File(absolute)
}

// begin is called under the lock.
func (n *Narrator) begin(job history.Batch, faults map[history.File]error) *batch {
	if n.batch != nil {
		n.batch.cancel(errDropped)
	}
	b := &batch{Batch: job, advanced: make(chan struct{}, 1)}
	b.ctx, b.cancel = context.WithCancelCause(n.lifetime)
	n.batch = b
	n.working.Go(func() {
		if n.Settings().History != settings.Nothing {
			n.warnOf(n.history.Begin(job))
		}
		n.work(b, faults)
		if b.cancel(errDropped); errors.Is(context.Cause(b.ctx), errDropped) {
			n.warnOf(n.history.End(job.ID))
		}
		n.config.View.Listed()
	})
	return b
}

func (n *Narrator) work(b *batch, faults map[history.File]error) {
	done := n.history.Of(b.ID)
	for _, file := range b.Files {
		if at := slices.IndexFunc(done, func(entry *history.Entry) bool { return entry.File == file }); at >= 0 {
			done = slices.Delete(done, at, at+1)
			continue
		}
		var result account
		err := faults[file]
		if err == nil {
			err = n.precedence.whenFree(b.ctx, func(ctx context.Context) error {
				result = account{}
				return n.place(ctx, order{Verb: describe, Exhibit: exhibit{Path: string(file)}, Background: true, Full: n.Settings().FullDetail}, result.add)
			})
		}
		if b.ctx.Err() != nil {
			return
		} else if err != nil {
			result = account{passages: []string{Unreadable(string(file), err)}}
		}
		n.record(result.entry(Name(string(file)), file, b.ID))
		select {
		case b.advanced <- struct{}{}:
		default:
		}
	}
	if n.config.View.Status(folderDone(len(b.Files))); len(b.Files) >= worthAWord {
		n.queue.Aside(folderDone(len(b.Files)))
	}
}

// resume takes up the job that was under way when the program last ended.
func (n *Narrator) resume() {
	job, err := n.history.Unfinished()
	if n.warnOf(err); job.ID == 0 || !n.awaitModel(n.lifetime) {
		return
	}
	n.unlessCancelled(n.lifetime, func() {
		if n.batch == nil {
			n.begin(job, nil)
			n.queue.Append(folderResumed)
		}
	})
}

// Folder returns the last job's results so far, how many pictures it has, and whether it is still going.
func (n *Narrator) Folder() (done []*history.Entry, total int, going bool) {
	n.mutex.Lock()
	b := n.batch
	n.mutex.Unlock()
	if b == nil {
		return nil, 0, false
	}
	return n.history.Of(b.ID), len(b.Files), b.ctx.Err() == nil
}

// CancelFolder ends the job for good. Its results stay.
func (n *Narrator) CancelFolder() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.batch == nil || n.batch.ctx.Err() != nil {
		n.Announce(noFolder)
		return
	}
	n.batch.cancel(errDropped)
	n.Announce(folderCancelled)
}
