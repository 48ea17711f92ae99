package narrator

import (
	"context"
	"os"
	"strings"

	"descry/app/internal/backup"
	"descry/app/internal/corrections"
	"descry/app/internal/savefile"
	"descry/captioner/things"
)

// Learned returns what has been taught and corrected so far.
func (n *Narrator) Learned() Learned {
	learned, _ := LoadLearned(n.config.Store.Folders()) // Every description and change says why, if this fails.
	return learned
}

// keep runs work that stores something, and says how it went. No later request cancels it.
func (n *Narrator) keep(work func(ctx context.Context) (said string, err error)) {
	n.Announce(working)
	n.working.Go(func() {
		said, err := work(n.lifetime)
		if err != nil {
			said = Trouble(err)
		}
		n.config.View.Listed()
		n.config.View.Status(said)
		n.queue.Append(said)
	})
}

func (n *Narrator) amend(job order) {
	n.keep(func(ctx context.Context) (said string, _ error) {
		if !n.awaitModel(ctx) {
			return notKept, nil
		}
		err := n.place(ctx, job, func(told report) { said = told.Passage })
		return said, err
	})
}

func (n *Narrator) amendShown(job order) {
	n.withShown(func(seen *viewed) {
		job.Exhibit, job.Spot, job.Origin = seen.exhibit, seen.chosen, seen.name
		n.amend(job)
	})
}

// Teach learns a name from files and folders or, given none, from the last picture.
func (n *Narrator) Teach(name string, paths []string) {
	switch _, err := things.Tidy(name); {
	case strings.TrimSpace(name) == "":
		n.Announce(typeAName)
	case err != nil:
		n.Announce(Trouble(err))
	case paths == nil:
		n.amendShown(order{Verb: teach, Words: name})
	default:
		n.amend(order{Verb: teach, Words: name, Paths: paths})
	}
}

// Deny says that the thing named in the last picture is not in it. If several were, it is the one given.
func (n *Narrator) Deny(name string) { n.amendShown(order{Verb: deny, Words: name}) }

// Correct gives the last picture the user's own caption, and reports whether it has taken the words.
// A capture would be kept on disk, so for one it first asks, and takes the same words again as a yes.
func (n *Narrator) Correct(words string) (taken bool) {
	n.withShown(func(seen *viewed) {
		if taken = seen.Shot == nil || seen.Shot.Kind == sampleKind || words != "" && seen.offered == words; !taken {
			seen.offered = words
			n.inform(keepCapture)
		}
	})
	if taken {
		n.amendShown(order{Verb: correct, Words: words})
	}
	return taken
}

// Rename gives a thing another name.
func (n *Narrator) Rename(name, to string) {
	n.keep(func(context.Context) (string, error) {
		return Renamed(name, to), things.Change(n.config.Store.Folders(), func(book *things.Book) error { return book.Rename(name, to) })
	})
}

// Unlearn forgets a thing.
func (n *Narrator) Unlearn(name string) {
	n.keep(func(context.Context) (string, error) {
		return Forgotten(name), things.Change(n.config.Store.Folders(), func(book *things.Book) error { return book.Forget(name) })
	})
}

// Uncorrect deletes a correction.
func (n *Narrator) Uncorrect(unwanted corrections.Correction) {
	n.keep(func(context.Context) (string, error) {
		return Uncorrected(1), corrections.In(n.config.Store.Folders()).Delete(unwanted)
	})
}

// BackUp writes a new file among the user's documents.
func (n *Narrator) BackUp() {
	n.keep(func(ctx context.Context) (string, error) {
		var saved backup.Contents
		path, err := savefile.Fresh(documents(), backupTitle, ".zip", func(file *os.File) (err error) {
			saved, err = backup.Write(ctx, n.config.Store, file)
			return err
		})
		return BackedUp(path, saved), err
	})
}

// Restore adds what a backup holds.
func (n *Narrator) Restore(path string) {
	n.keep(func(ctx context.Context) (string, error) {
		restored, err := backup.Restore(ctx, n.config.Store, path)
		return Restored(restored), err
	})
}
