package narrator

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"descry/app/internal/sources"
	"descry/captioner/picture"
)

// Printable keeps text from a file, or a file's name, from acting on a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// Name is what a path is called aloud.
func Name(path string) string {
	if path == sources.StandardInput {
		return tr("Standard input")
	}
	if sources.IsWebAddress(path) {
		return tr("That")
	}
	if file, page := picture.SplitPage(path); page > 0 {
		return tr("%s, page %d", Printable(filepath.Base(file)), page)
	}
	return Printable(filepath.Base(path))
}

// aboutFile says what a picture leaves out of its file, and ends with a space if it says anything.
func aboutFile(opened *picture.Picture, pageSaid bool) string {
	switch {
	case opened.Moves:
		return tr("This picture moves, and I see only its first frame.") + " "
	case opened.Pages > 1 && !pageSaid:
		return tr("Page %d of %d.", opened.Page, opened.Pages) + " "
	}
	return ""
}

// Unreadable is one sentence that names a file, and why it could not be described.
func Unreadable(path string, err error) string {
	if worded(err) {
		return Trouble(err)
	}
	return Name(path) + " " + fault(err) + "."
}

func formatName(format string) string {
	if strings.ContainsAny(format[:min(1, len(format))], "AHSi") { // as they are said
		return tr("an %s picture", format)
	} else if format == "PDF" {
		return tr("a PDF")
	}
	return tr("a %s picture", format)
}

func fault(err error) string {
	if found, inContent := errors.AsType[*picture.Error](err); inContent {
		return map[picture.Cause]string{
			picture.Empty:        tr("is empty"),
			picture.NotAFile:     tr("is not an ordinary file"),
			picture.NotAPicture:  tr("is not a picture"),
			picture.OtherFormat:  tr("is in the %s format, which Descry cannot open; save it as JPEG or PNG", found.Format),
			picture.RareVariant:  tr("is a rare kind of %s that Descry cannot open", found.Format),
			picture.Damaged:      tr("is %s that is cut off or damaged", formatName(found.Format)),
			picture.TooManyPages: tr("has more than the limit of %d pages", picture.MaxPages),
			picture.NoSuchPage:   tr("is past the last page, which is %d", found.Pages),
			picture.Locked:       tr("is locked with a password; open it in another program, and describe that window"),
			picture.TooSlow:      tr("takes too long to draw"),
			picture.NoProgram:    tr("is an SVG drawing, which needs the program %s; install %s", picture.SVGProgram, platformed("librsvg", "Descry again")),
			picture.TooManyBytes: tr("is larger than the limit of %s", Size(picture.MostBytes(found.Format))),
			picture.TooManyPixels: tr("is too large: it claims %d by %d pixels, and the limit is %d million, or %d on a side",
				found.Width, found.Height, picture.MaxPixels/1_000_000, picture.MaxSide),
		}[found.Cause]
	}
	switch {
	case errors.Is(err, sources.ErrNoPictures):
		return tr("is a folder with no pictures in it")
	case errors.Is(err, sources.ErrWebAddress):
		return tr("is a web address, and Descry never goes online: in your browser choose Copy Image, and then paste that here")
	case errors.Is(err, sources.ErrTooDeep):
		return tr("is more than %d folders deep, and was left out", sources.MaxDepth)
	case errors.Is(err, fs.ErrNotExist):
		return tr("was not found")
	case errors.Is(err, fs.ErrPermission):
		return tr("cannot be opened without permission")
	}
	if onDisk, found := errors.AsType[*fs.PathError](err); found {
		return tr("could not be read: %s", onDisk.Err.Error())
	}
	return tr("could not be described: %s", Printable(err.Error()))
}
