package narrator

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"descry/app/internal/a11y"
	"descry/app/internal/settings"
	"descry/models"
	"descry/speech"
)

// The names of the window's views, and of its controls.
const (
	NameDescribe = "Describe"
	NameFolder   = "Folder"
	NameHistory  = "History"
	NameSettings = "Settings"
	NameMenu     = "Menu"

	NameOpen       = "Open"
	NameOpenFolder = "Open a folder"
	NamePaste      = "Paste"
	NameSample     = "Try a sample"
	NameRepeat     = "Repeat"
	NameStop       = "Stop"
	NameCopy       = "Copy"
	NameRead       = "Read text"
	NameMore       = "More"
	NamePause      = "Pause"
	NameBack       = "Back"
	NameNext       = "Next"
	NameSlower     = "Slower"
	NameFaster     = "Faster"
	NameLarger     = "Larger type"
	NameSmaller    = "Smaller type"
	NameHelp       = "Help"
	NameDoctor     = "Check-up"
	NameShow       = "Open Descry"
	NameQuit       = "Quit"

	NameDownload      = "Download"
	NamePauseDownload = "Pause the download"
	NameQuestion      = "Question about the picture"
	NamePath          = "Path of a picture or folder"
	NameResult        = "Description"
	NamePicture       = "Picture"
	NameStatus        = "Status"

	NameSearch       = "Search the history"
	NameChosen       = "Selected result"
	NameDelete       = "Delete"
	NameClear        = "Clear the history"
	NameSaveCSV      = "Save as CSV"
	NameSaveHTML     = "Save as a web page"
	NameCancelFolder = "Cancel the rest"
	NameCommands     = "Commands"

	NameVoice     = "Voice"
	NameRate      = "Rate"
	NameVolume    = "Volume"
	NameDetail    = "Full detail"
	NameSelfVoice = "Speak the controls"
	NameTextSize  = "Type size"
	NameTheme     = "Theme"
	NamePanel     = "Large-type panel"
	NameKeeping   = "Keep on disk"
	NameModel     = "Model"
	NameDevice    = "Device"
	NameLogin     = "Start at login"
	NameAction    = "Global key"
	NameNewKey    = "New key, such as ctrl+super+d"
	NameReset     = "Reset the settings"
)

// What the window says.
const (
	Invitation   = "Drop a picture here, or press Control O to open one."
	ChooserTitle = "Open pictures"
	NoChooser    = "This desktop has no file chooser. Type the path of a picture or folder, and press Enter."
	NoWindow     = "Descry's window needs Xwayland, which is not running. For the last result as text, run: descry last"
	NothingHere  = "Nothing is selected."
	Confirm      = "This cannot be undone. Press it again to confirm."
	Copied       = "Copied."

	welcome        = "Welcome to Descry, which says what is in a picture or on the screen. Tab moves between controls, and F1 gives help."
	reviewing      = "Descry. Escape goes back."
	starting       = "Descry is starting."
	ready          = "Descry is ready. " + Invitation
	trySample      = "To try a sample picture, press Control E."
	sampleName     = "Sample"
	stillLoading   = "The picture will be described as soon as the model is ready."
	nothingYet     = "Nothing has been described yet."
	nothingGiven   = "There was no file to describe."
	stopped        = "Stopped."
	paused         = "Paused."
	resumed        = "Speaking."
	theEnd         = "That is all."
	looking        = "Looking."
	wasReset       = "The settings are the defaults again."
	downloadPaused = "The download is paused. Press Download, or Control D, to go on from there."
)

// ErrNoDisplay is why the desktop program cannot start.
var ErrNoDisplay = errors.New("there is no display. To describe a picture in the terminal, run: descry describe --speak PICTURE")

func downloadOffer(bytes int64) string {
	return fmt.Sprintf("Press Download, or Control D, to fetch %s. After that Descry works with no network.", Size(bytes))
}

func position(path string, number, total int) string {
	if total == 1 {
		return Name(path)
	}
	return fmt.Sprintf("%s, %d of %d", Name(path), number, total)
}

func rateName(rate speech.Rate) string { return fmt.Sprintf("Rate %v.", rate) }

// Percent spells out its sign.
func Percent(share int) string { return fmt.Sprintf("%d percent", share) }

// ThemeName names a theme.
func ThemeName(theme settings.Theme) string {
	return map[settings.Theme]string{settings.System: "As the desktop", settings.Light: "Light", settings.Dark: "Dark", settings.Contrast: "High contrast"}[theme]
}

// KeepingName names what the history keeps.
func KeepingName(keeping settings.Keeping) string {
	return map[settings.Keeping]string{settings.Nothing: "Nothing", settings.Files: "Results for files", settings.Everything: "Results for files and the screen"}[keeping]
}

// VoiceName names a voice.
func VoiceName(voice string) string {
	if voice == models.DefaultVoice {
		return "Natural"
	}
	return strings.Replace(voice, ":", ", ", 1)
}

// DeviceName names a device.
func DeviceName(device string) string {
	if name, known := map[string]string{"auto": "Automatic", "cpu": "Processor", "webgpu": "Graphics card"}[device]; known {
		return name
	}
	return device
}

// Value is what a control holds, as it is said when that changes.
func Value(node a11y.Node) string {
	switch node.Role {
	case a11y.CheckBox:
		return map[bool]string{true: "On.", false: "Off."}[node.Checked]
	case a11y.Text, a11y.Field:
		return string(node.Text)
	case a11y.List:
		for _, item := range node.Children {
			if item.Checked {
				return fmt.Sprintf("%s %d of %d.", Sentence(item.Name), item.Index+1, item.Count)
			}
		}
	default:
	}
	return Sentence(node.Value)
}

// Focused is what is said of the control that has the focus.
func Focused(node a11y.Node) string {
	said := node.Name + ", " + map[a11y.Role]string{
		a11y.Button: "button", a11y.CheckBox: "check box", a11y.Slider: "slider", a11y.Field: "text field", a11y.Text: "text", a11y.Picture: "picture", a11y.List: "list",
	}[node.Role]
	if node.Key != "" {
		said += ", " + node.Key
	}
	return strings.TrimSpace(said + ". " + Value(node))
}

// Arrived is what is said on going to a view.
func Arrived(view string, focus a11y.Node) string {
	if strings.HasPrefix(focus.Name, view) {
		return Focused(focus)
	}
	return view + ". " + Focused(focus)
}

// WithKey is a command's name, and its key if it has one.
func WithKey(name, key string) string { return strings.TrimSuffix(name+", "+key, ", ") }

// Help says where the focus is, and the keys there.
func Help(view string, focus a11y.Node, keys []string) string {
	own := map[a11y.Role]string{
		a11y.Button: "Enter or Space presses it.", a11y.CheckBox: "Enter or Space switches it.", a11y.Slider: "The arrows change it.", a11y.Field: "Type, and press Enter.",
		a11y.Text: "The arrows move by letter and line, and Control with Left or Right by word.", a11y.List: "Up and Down move, and Enter acts.",
		a11y.Picture: "Plus and Minus zoom, 0 shows it whole, and the arrows move about it.",
	}[focus.Role]
	return fmt.Sprintf("You are in the %s view, on %s. %s Tab moves on, and Escape stops speech or goes back. F10 lists every command. %s", view, focus.Name, own, Sentence(strings.Join(keys, "; ")))
}

// Spelled makes a piece of text heard even if it is one mark or none.
func Spelled(text string) string {
	letters := []rune(text)
	if len(letters) == 1 && unicode.IsUpper(letters[0]) {
		return fmt.Sprintf("capital %s", text)
	}
	if name, has := map[string]string{
		"": "blank", " ": "space", "\n": "new line", ".": "dot", ",": "comma", ":": "colon", ";": "semicolon", "?": "question mark", "!": "exclamation mark",
		"-": "dash", "_": "underscore", "/": "slash", `\`: "backslash", `"`: "quote", "'": "apostrophe", "(": "left bracket", ")": "right bracket",
		"[": "left square bracket", "]": "right square bracket", "{": "left brace", "}": "right brace", "<": "less than", ">": "greater than",
		"|": "bar", "^": "caret", "`": "backtick", "~": "tilde", "a": "A.",
	}[text]; has {
		return name
	}
	return text
}
