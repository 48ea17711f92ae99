package narrator

import (
	"errors"
	"strings"
	"unicode"

	"descry/app/internal/a11y"
	"descry/app/internal/settings"
	"descry/models"
	"descry/speech"
)

// The names of the window's views, and of its controls.
var (
	NameDescribe = tr("Describe")
	NameFolder   = tr("Folder")
	NameHistory  = tr("History")
	NameSettings = tr("Settings")
	NameMenu     = tr("Menu")

	NameOpen       = tr("Open")
	NameOpenFolder = tr("Open a folder")
	NamePaste      = tr("Paste")
	NameSample     = tr("Try a sample")
	NameRepeat     = tr("Repeat")
	NameStop       = tr("Stop")
	NameCopy       = tr("Copy")
	NameRead       = tr("Read text")
	NameMore       = tr("More")
	NamePause      = tr("Pause")
	NameBack       = tr("Back")
	NameNext       = tr("Next")
	NameSlower     = tr("Slower")
	NameFaster     = tr("Faster")
	NameLarger     = tr("Larger type")
	NameSmaller    = tr("Smaller type")
	NameHelp       = tr("Help")
	NameDoctor     = tr("Check-up")
	NameShow       = tr("Open Descry")
	NameQuit       = tr("Quit")

	NameDownload      = tr("Download")
	NamePauseDownload = tr("Pause the download")
	NameQuestion      = tr("Question about the picture")
	NamePath          = tr("Path of a picture or folder")
	NameResult        = tr("Description")
	NamePicture       = tr("Picture")
	NameStatus        = tr("Status")

	NameSearch       = tr("Search the history")
	NameChosen       = tr("Selected result")
	NameDelete       = tr("Delete")
	NameClear        = tr("Clear the history")
	NameSaveCSV      = tr("Save as CSV")
	NameSaveHTML     = tr("Save as a web page")
	NameCancelFolder = tr("Cancel the rest")
	NameCommands     = tr("Commands")

	NameVoice     = tr("Voice")
	NameRate      = tr("Rate")
	NameVolume    = tr("Volume")
	NameDetail    = tr("Full detail")
	NameSelfVoice = tr("Speak the controls")
	NameTextSize  = tr("Type size")
	NameTheme     = tr("Theme")
	NamePanel     = tr("Large-type panel")
	NameKeeping   = tr("Keep on disk")
	NameModel     = tr("Model")
	NameDevice    = tr("Device")
	NameLogin     = tr("Start at login")
	NameAction    = tr("Global key")
	NameNewKey    = tr("New key, such as ctrl+super+d")
	NameReset     = tr("Reset the settings")
)

// What the window says.
var (
	Invitation   = tr("Drop a picture here, or press Control O to open one.")
	ChooserTitle = tr("Open pictures")
	NoChooser    = tr("This desktop has no file chooser. Type the path of a picture or folder, and press Enter.")
	NoWindow     = tr("Descry's window needs %s, which is missing. Its keys and speech still work. To download its models, run: descry models pull. For the last result as text, run: descry last", platformed("Xwayland", "OpenGL"))
	NothingHere  = tr("Nothing is selected.")
	Confirm      = tr("This cannot be undone. Press it again to confirm.")
	Copied       = tr("Copied.")

	welcome        = tr("Welcome to Descry, which says what is in a picture or on the screen. Tab moves between controls, and F1 gives help.")
	reviewing      = tr("Descry. Escape goes back.")
	starting       = tr("Descry is starting.")
	ready          = tr("Descry is ready. %s", Invitation)
	trySample      = tr("To try a sample picture, press Control E.")
	sampleName     = tr("Sample")
	stillLoading   = tr("The picture will be described as soon as the model is ready.")
	nothingYet     = tr("Nothing has been described yet.")
	nothingGiven   = tr("There was no file to describe.")
	stopped        = tr("Stopped.")
	paused         = tr("Paused.")
	resumed        = tr("Speaking.")
	theEnd         = tr("That is all.")
	looking        = tr("Looking.")
	wasReset       = tr("The settings are the defaults again.")
	controlsSilent = tr("The controls are no longer spoken.")
	downloadDone   = tr("The download is done.")
	downloadPaused = tr("The download is paused. Press Download, or Control D, to go on from there.")
)

// ErrNoDisplay is why the desktop program cannot start.
var ErrNoDisplay = errors.New(tr("there is no display. To describe a picture in the terminal, run: descry describe --speak PICTURE"))

func downloadOffer(bytes int64) string {
	return tr("Press Download, or Control D, to fetch %s. After that Descry works with no network.", Size(bytes))
}

func position(path string, number, total int) string {
	return tr("%s, %d of %d", Name(path), number, total)
}

func rateName(rate speech.Rate) string { return tr("Rate %v.", rate) }

// Percent spells out its sign.
func Percent(share int) string { return tr("%d percent", share) }

// ThemeName names a theme.
func ThemeName(theme settings.Theme) string {
	return map[settings.Theme]string{settings.System: tr("As the desktop"), settings.Light: tr("Light"), settings.Dark: tr("Dark"), settings.Contrast: tr("High contrast")}[theme]
}

// KeepingName names what the history keeps.
func KeepingName(keeping settings.Keeping) string {
	return map[settings.Keeping]string{settings.Nothing: tr("Nothing"), settings.Files: tr("Results for files"), settings.Everything: tr("Results for files and the screen")}[keeping]
}

// VoiceName names a voice.
func VoiceName(voice string) string {
	if voice == models.DefaultVoice {
		return tr("Natural")
	}
	return strings.Replace(voice, ":", ", ", 1)
}

// DeviceName names a device.
func DeviceName(device string) string {
	if name, known := map[string]string{"auto": tr("Automatic"), "cpu": tr("Processor"), "webgpu": tr("Graphics card")}[device]; known {
		return name
	}
	return device
}

// Value is what a control holds, as it is said when that changes.
func Value(node a11y.Node) string {
	switch node.Role {
	case a11y.CheckBox:
		return map[bool]string{true: tr("On."), false: tr("Off.")}[node.Checked]
	case a11y.Text, a11y.Field:
		return string(node.Text)
	case a11y.List:
		for _, item := range node.Children {
			if item.Checked {
				return tr("%s %d of %d.", Sentence(item.Name), item.Index+1, item.Count)
			}
		}
	default:
	}
	return Sentence(node.Value)
}

// Focused is what is said of the control that has the focus.
func Focused(node a11y.Node) string {
	said := node.Name + ", " + map[a11y.Role]string{
		a11y.Button: tr("button"), a11y.CheckBox: tr("check box"), a11y.Slider: tr("slider"), a11y.Field: tr("text field"), a11y.Text: tr("text"), a11y.Picture: tr("picture"), a11y.List: tr("list"),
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
		a11y.Button: tr("Enter or Space presses it."), a11y.CheckBox: tr("Enter or Space switches it."), a11y.Slider: tr("The arrows change it."), a11y.Field: tr("Type, and press Enter."),
		a11y.Text: tr("The arrows move by letter and line, and Control with Left or Right by word."), a11y.List: tr("Up and Down move, and Enter acts."),
		a11y.Picture: tr("Plus and Minus zoom, 0 shows it whole, and the arrows move about it."),
	}[focus.Role]
	return tr("You are in the %s view, on %s. %s Tab moves on, and Escape stops speech or goes back. F10 lists every command. %s", view, focus.Name, own, Sentence(strings.Join(keys, "; ")))
}

// Spelled makes a piece of text heard even if it is one mark or none.
func Spelled(text string) string {
	letters := []rune(text)
	if len(letters) == 1 && unicode.IsUpper(letters[0]) {
		return tr("capital %s", text)
	}
	if name, has := map[string]string{
		"": tr("blank"), " ": tr("space"), "\n": tr("new line"), ".": tr("dot"), ",": tr("comma"), ":": tr("colon"), ";": tr("semicolon"), "?": tr("question mark"), "!": tr("exclamation mark"),
		"-": tr("dash"), "_": tr("underscore"), "/": tr("slash"), "\\": tr("backslash"), "\"": tr("quote"), "'": tr("apostrophe"), "(": tr("left bracket"), ")": tr("right bracket"),
		"[": tr("left square bracket"), "]": tr("right square bracket"), "{": tr("left brace"), "}": tr("right brace"), "<": tr("less than"), ">": tr("greater than"),
		"|": tr("bar"), "^": tr("caret"), "`": tr("backtick"), "~": tr("tilde"), "a": "A.",
	}[text]; has {
		return name
	}
	return text
}
