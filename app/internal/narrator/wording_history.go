package narrator

import (
	"strings"

	"descry/app/internal/history"
)

var (
	deleted         = tr("Deleted.")
	historyCleared  = tr("The history is empty.")
	noFolder        = tr("No folder is being described.")
	folderCancelled = tr("The rest of the folder will not be described.")
	folderResumed   = tr("Going on with the last folder.")
)

var exportHeadings = history.Headings{Title: tr("Descry descriptions"), Name: tr("Name"), Taken: tr("Taken"), Text: tr("Description"), File: tr("File")}

func folderDone(pictures int) string {
	return tr("The folder is done: %s.", countPictures(pictures))
}

func savedAs(path string, pictures int) string {
	return tr("Saved %s as %s.", countDescriptions(pictures), Printable(path))
}

// named starts with the entry's name, unless its text does.
func named(entry *history.Entry) string {
	if strings.HasPrefix(entry.Text, entry.Name) {
		return entry.Text
	}
	return entry.Name + ": " + entry.Text
}

// Dated is an entry's text, and then when its photo was taken.
func Dated(entry *history.Entry) string { return strings.TrimSpace(named(entry) + "\n" + taken(entry)) }

func taken(entry *history.Entry) string {
	if entry.Taken.IsZero() {
		return ""
	}
	return tr("Taken on %s.", entry.Taken.Format(tr("2 January 2006")))
}

// Row is an entry in a list. One of a folder has its photo's date, and one of the history has its own.
func Row(entry *history.Entry, inFolder bool) string {
	const most = 160
	text := []rune(strings.ReplaceAll(named(entry), "\n", " "))
	if len(text) > most {
		text = append(text[:most], '…')
	}
	if inFolder {
		return strings.TrimSpace(string(text) + " " + taken(entry))
	}
	return string(text) + " " + entry.Time.Local().Format(tr("2 January 2006, 15:04."))
}

// FolderName names the list of a folder's results.
func FolderName(done, total int, going bool) string {
	switch {
	case total == 0:
		return tr("No folder yet. Drop or open one")
	case going:
		return tr("%d of %s so far", done, countPictures(total))
	}
	return tr("%d of %s", done, countPictures(total))
}

// HistoryName names the list of what a search found.
func HistoryName(found int) string { return countResults(found) }
