package narrator

import (
	"errors"
	"fmt"
	"strings"

	"descry/speech"
)

// The names of the window's controls.
const (
	NameOpen     = "Open"
	NameRepeat   = "Repeat"
	NameStop     = "Stop"
	NameCopy     = "Copy"
	NameRead     = "Read text"
	NameMore     = "More"
	NamePause    = "Pause"
	NameBack     = "Back"
	NameNext     = "Next"
	NameQuestion = "Question about the picture"
	NameSlower   = "Slower"
	NameFaster   = "Faster"
	NameDownload = "Download"
	NamePath     = "Path of a picture or folder"
	NameResult   = "Description"
	NamePicture  = "Picture"
	NameLogin    = "Start at login"
	NameShow     = "Open Descry"
	NameQuit     = "Quit"
	NameStatus   = "Status"
)

// What the window says.
const (
	Invitation   = "Drop a picture here, or press Control O to open one."
	ChooserTitle = "Open pictures"
	NoChooser    = "This desktop has no file chooser. Type the path of a picture or folder, and press Enter."

	NoWindow = "Descry's window needs Xwayland, which is not running. For the last result as text, run: descry last"

	reviewing     = "Descry. Escape goes back."
	starting      = "Descry is starting."
	ready         = "Descry is ready. " + Invitation
	stillLoading  = "The picture will be described as soon as the model is ready."
	nothingYet    = "Nothing has been described yet."
	nothingGiven  = "There was no file to describe."
	copied        = "Copied."
	stopped       = "Stopped."
	paused        = "Paused."
	resumed       = "Speaking."
	theEnd        = "That is all."
	looking       = "Looking."
	downloadOffer = "%s Press Download, or Control D, to fetch %s. After that Descry works with no network."
)

// ErrNoDisplay is why the desktop program cannot start.
var ErrNoDisplay = errors.New("there is no display. To describe a picture in the terminal, run: descry describe --speak PICTURE")

func position(path string, number, total int) string {
	if total == 1 {
		return Name(path)
	}
	return fmt.Sprintf("%s, %d of %d", Name(path), number, total)
}

func rateName(rate speech.Rate) string { return fmt.Sprintf("Rate %v.", rate) }

// Focused is what is said of the control that has the focus. The key and the value may be empty.
func Focused(name, role, key, value string) string {
	said := name + ", " + role
	if key != "" {
		said += ", " + key
	}
	return strings.TrimSpace(said + ". " + value)
}
