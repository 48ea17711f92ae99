package narrator

import (
	"fmt"
	"strings"

	"descry/app/internal/history"
)

const (
	deleted         = "Deleted."
	historyCleared  = "The history is empty."
	noFolder        = "No folder is being described."
	folderCancelled = "The rest of the folder will not be described."
	folderResumed   = "Going on with the last folder."
)

var exportHeadings = history.Headings{Title: "Descry descriptions", Name: "Name", Taken: "Taken", Text: "Description", File: "File"}

func folderDone(pictures int) string {
	return fmt.Sprintf("The folder is done: %s.", Count(pictures, "picture"))
}

func savedAs(path string, pictures int) string {
	return fmt.Sprintf("Saved %s as %s.", Count(pictures, "description"), Printable(path))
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
	return fmt.Sprintf("Taken on %s.", entry.Taken.Format("2 January 2006"))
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
	return string(text) + " " + entry.Time.Local().Format("2 January 2006, 15:04.")
}

// FolderName names the list of a folder's results.
func FolderName(done, total int, going bool) string {
	switch {
	case total == 0:
		return "No folder yet. Drop or open one"
	case going:
		return fmt.Sprintf("%d of %s so far", done, Count(total, "picture"))
	}
	return fmt.Sprintf("%d of %s", done, Count(total, "picture"))
}

// HistoryName names the list of what a search found.
func HistoryName(found int) string { return Count(found, "result") }
