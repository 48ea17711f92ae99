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
var (
	DialogWaiting = tr("The desktop may be asking whether Descry can capture the screen. If so, choose Allow in its dialog.")

	blackScreen      = tr("It is all black. A screen curtain is the likely cause: turn it off, and try again. Protected video is captured as black too.")
	noOtherPicture   = tr("There is no other picture here.")
	offScreenPicture = tr("That picture is off screen. Scroll to it, and describe the window again.")
	watchOn          = tr("Watching.")
	watchOff         = tr("Stopped watching.")
	childLost        = tr("The process that runs the models has ended, and will be restarted.")
)

var reasons = map[error]string{
	screen.ErrNoScreen:      tr("There is no screen to capture: no X11 or Wayland display was found."),
	screen.ErrNoWindow:      tr("No window is in front. Switch to one, and try again."),
	screen.ErrOffScreen:     tr("That is wholly off screen, so there is nothing to see."),
	screen.ErrClosed:        tr("The window has been closed or hidden."),
	screen.ErrCovered:       tr("Another window is covering the one being watched."),
	screen.ErrLocked:        tr("The session is locked, so nothing is captured."),
	screen.ErrEmpty:         tr("The clipboard is empty."),
	screen.ErrNoPicture:     tr("The clipboard has no picture or file. On a web page, use Copy Image."),
	screen.ErrOwnerIsSilent: tr("The program that holds the clipboard is not answering."),
	screen.ErrNotAnswering:  tr("The desktop did not answer in time, so nothing was captured."),
	screen.ErrNoPortal:      tr("This desktop gives no screenshots. Install its portals, such as xdg-desktop-portal-wlr and xdg-desktop-portal-gtk, and log in again."),
	screen.ErrRefused:       tr("The desktop refused permission to capture the screen. Allow screenshots in its privacy settings, or try again while Descry's own window is in front."),
	child.ErrCrashed:        tr("Descry's model stopped unexpectedly, and is being restarted. Please try again."),
	child.ErrHung:           tr("Descry's model stopped answering, and is being restarted. Please try again."),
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
		return tr("A window")
	}
	const most = 40
	return string(unicode.ToUpper(name[0])) + string(name[1:min(most, len(name))])
}

func whatIs(shot *screen.Shot) string {
	switch shot.Kind {
	case screen.Whole:
		return tr("Whole screen")
	case screen.Clipboard:
		return tr("Clipboard")
	case screen.Rectangle:
		return tr("Part of the screen")
	case sampleKind:
		return sampleName
	default:
		return programName(shot.Program)
	}
}

func lookedAt(shot *screen.Shot, spots []spot) string {
	said := whatIs(shot)
	if shot.Kind == screen.Whole && shot.Monitors > 1 {
		said += ", " + countMonitors(shot.Monitors)
	}
	if shot.Clipped {
		said += tr(", partly off screen")
	}
	hidden := len(slices.DeleteFunc(slices.Clone(spots), spot.visible))
	switch {
	case hidden == 0 && len(spots) > 0:
		said += ", " + countPictures(len(spots))
	case hidden > 0:
		said += tr(", %s, %d off screen", countPictures(len(spots)), hidden)
	}
	if shot.Unanswered {
		return tr("%s. It is not answering, so I went by its pixels alone.", said)
	}
	return said + "."
}

var missedAim = map[screen.Kind]string{screen.Pointer: tr("No picture under the pointer.") + " ", screen.Focus: tr("No picture at the focus.") + " "}

// numbered is brief, since it delays the caption.
func numbered(at, total int, withTotal bool) string {
	switch {
	case total == 1:
		return ""
	case withTotal:
		return tr("%d of %d: ", at+1, total)
	}
	return fmt.Sprintf("%d: ", at+1)
}

func morePictures(count int) string {
	if count == 0 {
		return ""
	}
	return tr("And %d more, which Next picture steps to.", count)
}

func noPicture(forward bool) string {
	if forward {
		return tr("That was the last picture.")
	}
	return tr("That was the first picture.")
}

// aboutSpot keeps the author's text out of quotation marks, which are for words that were read in the pixels.
func aboutSpot(one spot, page image.Rectangle) string {
	var said string
	switch {
	case one.Shown.Empty():
		said = tr("This picture is off screen. Scroll to it, and describe the window again.")
	case !one.visible():
		said = tr("This picture is mostly off screen. Scroll to it, and describe the window again.")
	case one.offScreen() != "":
		said = tr("At the %s, and partly off screen.", placeOf(one.Shown, page))
	default:
		said = tr("At the %s.", placeOf(one.Shown, page))
	}
	if alt := []rune(strings.Join(strings.Fields(Printable(one.Alt)), " ")); len(alt) > 0 {
		const most = 500
		said += " " + tr("Its author's text is: %s", Sentence(string(alt[:min(most, len(alt))])))
	}
	return said
}

func unreadableClipboard(err error) string { return tr("What is on the clipboard %s.", fault(err)) }
