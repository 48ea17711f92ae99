package narrator

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"

	"descry/app/internal/child"
	"descry/app/internal/screen"
)

// What is said of the screen.
const (
	DialogWaiting = "The desktop may be asking whether Descry can capture the screen. If so, choose Allow in its dialog."

	blackScreen      = "It is all black. A screen curtain is the likely cause: turn it off, and try again. Protected video is captured as black too."
	noOtherPicture   = "There is no other picture here."
	offScreenPicture = "That picture is off screen. Scroll to it, and describe the window again."
	watchOn          = "Watching."
	watchOff         = "Stopped watching."
	childLost        = "The process that runs the models has ended, and will be restarted."
)

var reasons = map[error]string{
	screen.ErrNoScreen:      "There is no screen to capture: no X11 or Wayland display was found.",
	screen.ErrNoWindow:      "No window is in front. Switch to one, and try again.",
	screen.ErrOffScreen:     "That is wholly off screen, so there is nothing to see.",
	screen.ErrClosed:        "The window has been closed or hidden.",
	screen.ErrCovered:       "Another window is covering the one being watched.",
	screen.ErrLocked:        "The session is locked, so nothing is captured.",
	screen.ErrEmpty:         "The clipboard is empty.",
	screen.ErrNoPicture:     "The clipboard has no picture or file. On a web page, use Copy Image.",
	screen.ErrOwnerIsSilent: "The program that holds the clipboard is not answering.",
	screen.ErrNotAnswering:  "The desktop did not answer in time, so nothing was captured.",
	screen.ErrNoPortal:      "This desktop gives no screenshots. Install its portals, such as xdg-desktop-portal-wlr and xdg-desktop-portal-gtk, and log in again.",
	screen.ErrRefused: "The desktop refused permission to capture the screen. " +
		"Allow screenshots in its privacy settings, or try again while Descry's own window is in front.",
	child.ErrCrashed: "Descry's model stopped unexpectedly, and is being restarted. Please try again.",
	child.ErrHung:    "Descry's model stopped answering, and is being restarted. Please try again.",
}

func reasonFor(err error) string {
	for cause, said := range reasons {
		if errors.Is(err, cause) {
			return said
		}
	}
	return ""
}

// worded reports whether an error has a whole sentence of its own.
func worded(err error) bool {
	_, relayed := errors.AsType[*mishap](err)
	return relayed || reasonFor(err) != ""
}

// Unwatched says why nothing more is being described, for now or for good.
func Unwatched(err error) string {
	if screen.Passing(err) {
		return Trouble(err)
	}
	return Trouble(err) + " " + watchOff
}

// Source is a shot's name in JSON.
func Source(shot *screen.Shot) string { return string(shot.Kind) }

// programName makes a window's class, such as "org.gnome.TextEditor" or "firefox-esr", fit to say.
func programName(class string) string {
	class = strings.TrimSuffix(strings.ToValidUTF8(class, ""), ".py")
	name := []rune(strings.TrimSpace(strings.NewReplacer("-esr", "", "-", " ", "_", " ").Replace(Printable(class[strings.LastIndex(class, ".")+1:]))))
	if len(name) == 0 {
		return "A window"
	}
	const most = 40
	return string(unicode.ToUpper(name[0])) + string(name[1:min(most, len(name))])
}

func whatIs(shot *screen.Shot) string {
	switch shot.Kind {
	case screen.Whole:
		return "Whole screen"
	case screen.Clipboard:
		return "Clipboard"
	case screen.Rectangle:
		return "Part of the screen"
	case sampleKind:
		return sampleName
	default:
		return programName(shot.Program)
	}
}

func lookedAt(shot *screen.Shot, spots []spot) string {
	said := whatIs(shot)
	if shot.Kind == screen.Whole && shot.Monitors > 1 {
		said += ", " + Count(shot.Monitors, "monitor")
	}
	if shot.Clipped {
		said += ", partly off screen"
	}
	hidden := len(slices.DeleteFunc(slices.Clone(spots), spot.visible))
	switch {
	case hidden == 0 && len(spots) > 0:
		said += ", " + Count(len(spots), "picture")
	case hidden > 0:
		said += fmt.Sprintf(", %s, %d off screen", Count(len(spots), "picture"), hidden)
	}
	if shot.Unanswered {
		return said + ". It is not answering, so I went by its pixels alone."
	}
	return said + "."
}

var missedAim = map[screen.Kind]string{screen.Pointer: "No picture under the pointer. ", screen.Focus: "No picture at the focus. "}

// numbered is brief, since it delays the caption.
func numbered(at, total int, withTotal bool) string {
	switch {
	case total == 1:
		return ""
	case withTotal:
		return fmt.Sprintf("%d of %d: ", at+1, total)
	}
	return fmt.Sprintf("%d: ", at+1)
}

func morePictures(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("And %d more, which Next picture steps to.", count)
}

func noPicture(forward bool) string {
	if forward {
		return "That was the last picture."
	}
	return "That was the first picture."
}

// aboutSpot keeps the author's text out of quotation marks, which are for words that were read in the pixels.
func aboutSpot(one spot, page image.Rectangle) string {
	var said string
	switch {
	case one.Shown.Empty():
		said = "This picture is off screen. Scroll to it, and describe the window again."
	case !one.visible():
		said = "This picture is mostly off screen. Scroll to it, and describe the window again."
	case one.offScreen() != "":
		said = "At the " + placeOf(one.Shown, page) + ", and partly off screen."
	default:
		said = "At the " + placeOf(one.Shown, page) + "."
	}
	if alt := []rune(strings.Join(strings.Fields(Printable(one.Alt)), " ")); len(alt) > 0 {
		const most = 500
		said += " Its author's text is: " + Sentence(string(alt[:min(most, len(alt))]))
	}
	return said
}
