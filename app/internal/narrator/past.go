package narrator

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/adrg/xdg"

	"descry/app/internal/history"
	"descry/app/internal/savefile"
	"descry/app/internal/settings"
)

// account gathers a result for the history.
type account struct {
	passages []string
	taken    time.Time
}

func (a *account) add(told report) {
	a.passages, a.taken = append(a.passages, told.Passage), told.Taken
}

func (a *account) entry(name string, file history.File, batch int64) history.Entry {
	return history.Entry{Time: time.Now(), Name: name, File: file, Taken: a.taken, Text: strings.Join(a.passages, "\n"), Batch: batch}
}

// record keeps what was captured off the disk, unless the user has asked for it there.
func (n *Narrator) record(entry history.Entry) {
	chosen := n.Settings()
	n.warnOf(n.history.Add(entry, chosen.History == settings.Everything || chosen.History == settings.Files && entry.File != ""))
	if n.config.View.Listed(); !chosen.Welcomed {
		n.Change(func(s *settings.Settings) { s.Welcomed = true })
	}
}

func (n *Narrator) warnOf(err error) {
	if err != nil {
		n.Warn(Trouble(err))
	}
}

// History returns the past results that have every word, the newest first.
func (n *Narrator) History(words string) []*history.Entry { return n.history.Search(words) }

// Recall says a past result. If its file is still there, that is shown, and can be asked about.
func (n *Narrator) Recall(entry *history.Entry) {
	n.startAfresh(func(ctx context.Context) { n.recite(ctx, entry, entry.Name, false) })
}

func (n *Narrator) recite(ctx context.Context, entry *history.Entry, status string, inTurn bool) {
	seen := &viewed{exhibit: exhibit{ID: n.exhibits.Add(1), Path: string(entry.File)}, status: status, name: entry.Name, file: entry.File}
	if entry.File != "" {
		_ = n.place(ctx, order{Verb: decode, Exhibit: seen.exhibit}, func(told report) { seen.preview = told.Preview }) // The words need no picture.
	}
	say := n.teller(ctx, seen, inTurn)
	for passage := range strings.SplitSeq(named(entry), "\n") {
		say(report{Passage: passage})
	}
}

// Forget deletes one past result or, given nil, all of them.
func (n *Narrator) Forget(unwanted *history.Entry) {
	n.working.Go(func() {
		err := n.history.Delete(func(entry *history.Entry) bool { return unwanted == nil || entry == unwanted })
		if n.warnOf(err); err == nil {
			n.Announce(map[bool]string{true: historyCleared, false: deleted}[unwanted == nil])
		}
		n.config.View.Listed()
	})
}

// SaveFolder writes the last job's results to a new file among the user's documents, as a page or as a table.
func (n *Narrator) SaveFolder(asPage bool) {
	entries, _, _ := n.Folder()
	if len(entries) == 0 {
		n.Announce(noFolder)
		return
	}
	extension, write := ".csv", func(out io.Writer) error { return history.WriteCSV(out, exportHeadings, entries) }
	if asPage {
		extension, write = ".html", func(out io.Writer) error { return history.WriteHTML(out, exportHeadings, entries) }
	}
	path, err := savefile.Fresh(documents(), exportHeadings.Title, extension, func(file *os.File) error { return write(file) })
	if n.warnOf(err); err == nil {
		n.inform(savedAs(path, len(entries)))
	}
}

func documents() string {
	if info, err := os.Stat(xdg.UserDirs.Documents); err != nil || !info.IsDir() {
		return xdg.Home
	}
	return xdg.UserDirs.Documents
}
