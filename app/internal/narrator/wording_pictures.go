package narrator

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"math"
	"path/filepath"
	"strings"
	"unicode"

	"descry/app/internal/screen"
	"descry/app/internal/sources"
	"descry/captioner"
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

func stretched(part captioner.Stretch, whole image.Rectangle, caption string) string {
	switch {
	case part.Number > 1:
		return tr("Part %d. %s", part.Number, caption)
	case whole.Dx() > whole.Dy():
		return tr("A wide picture, in %d parts from the left. %s", part.Of, caption)
	}
	return tr("A tall picture, in %d parts from the top. %s", part.Of, caption)
}

func caption(found captioner.Caption) string {
	if found.Text == "" {
		return tr("I can't tell what this picture shows.")
	}
	said := strings.Join(append([]string{found.Text}, found.Alternatives...), " "+tr("Or:")+" ")
	if found.Unsure {
		said = notSure + said
	}
	if found.Unsorted {
		said += " " + tr("This caption is unchecked.")
	}
	return said
}

var notSure = tr("I'm not sure:") + " "

func blank(found captioner.Blank, shot *screen.Shot) string {
	colour := colourName(found.Colour)
	if colour == tr("black") && !found.Noisy && shot != nil && shot.Kind != screen.Clipboard {
		return blackScreen
	}
	said := tr("A blank picture, all %s.", colour)
	if found.Noisy {
		said = tr("A picture of noise, with nothing to make out.")
	} else if found.Uneven {
		said = tr("A nearly blank picture, mostly %s.", colour)
	}
	if colour == tr("black") {
		said += " " + tr("The lens may be covered, or the screen may be off or behind a screen curtain.")
	}
	return said
}

var flaws = map[captioner.Flaw]string{
	captioner.TooDark:   tr("This photo is too dark. Try turning on a light, or the flash."),
	captioner.WashedOut: tr("This photo is washed out. Try turning away from the light, or turning off the flash."),
	captioner.Blurred:   tr("This photo is blurred. Try holding the camera still, and a little further back."),
}

var places = [9]string{tr("top left"), tr("top"), tr("top right"), tr("left"), tr("centre"), tr("right"), tr("bottom left"), tr("bottom"), tr("bottom right")}

func placeOf(box, page image.Rectangle) string {
	centre := box.Min.Add(box.Max).Div(2)
	return places[3*(3*centre.Y/page.Dy())+3*centre.X/page.Dx()]
}

func answer(found captioner.Answer) string {
	said := map[captioner.Reply]string{
		captioner.CannotTell: tr("I can't tell."),
		captioner.Yes:        tr("Yes."),
		captioner.No:         tr("No."),
		captioner.Said:       found.Text,
		captioner.Absent:     tr("I can't tell: I see no %s.", Printable(found.Text)),
		captioner.NotWritten: tr("I can't tell: I found no writing that says."),
		captioner.Plotted:    tr("I can't tell. %s", unreadValues),
		captioner.Empty:      tr("I can't tell: the picture is blank."),
	}[found.Reply]
	var quotations []string
	for _, passage := range found.Passages {
		quotations = append(quotations, quoted(passage))
	}
	if quotations != nil {
		said = tr("It says: %s", strings.Join(quotations, " "+tr("Also:")+" "))
	}
	if found.Unsure {
		return notSure + said
	}
	return said
}

func colourName(c color.NRGBA) string {
	r, g, b := float64(c.R), float64(c.G), float64(c.B)
	brightest, spread := max(r, g, b), max(r, g, b)-min(r, g, b)
	hue := math.Mod(360+math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi, 360)
	switch reddish := hue < 15 || hue >= 335; {
	case brightest < 32:
		return tr("black")
	case spread < 24 && brightest > 228:
		return tr("white")
	case spread < 24:
		return tr("grey")
	case reddish && min(r, g, b) > 120:
		return tr("pink")
	case reddish:
		return tr("red")
	case hue < 45 && brightest < 180:
		return tr("brown")
	case hue < 45:
		return tr("orange")
	case hue < 70:
		return tr("yellow")
	case hue < 165:
		return tr("green")
	case hue < 190:
		return tr("turquoise")
	case hue < 260:
		return tr("blue")
	case hue < 310:
		return tr("purple")
	}
	return tr("pink")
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
			picture.NoProgram:    tr("is an SVG drawing, which needs the program %s; install librsvg", picture.SVGProgram),
			picture.TooManyBytes: tr("is larger than the limit of %s", Size(picture.MaxBytes)),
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

// Glances says in which ninth of the picture a model looked most, for each word.
func Glances(glances []captioner.Glance) string {
	lines := []string{tr("Where the model looked most, for each word:")}
	for _, glance := range glances {
		var most float32
		place, third := 0, func(index int) int { return 3 * (2*index + 1) / (2 * len(glance.Shares)) }
		for y, row := range glance.Shares {
			for x, share := range row {
				if share > most {
					most, place = share, 3*third(y)+third(x)
				}
			}
		}
		lines = append(lines, fmt.Sprintf("%s: %s.", Printable(glance.Word), places[place]))
	}
	return strings.Join(lines, "\n")
}

func innerPicture(caption string) string {
	return tr("A picture within it. %s", caption)
}

func placedPicture(box, page image.Rectangle, caption string) string {
	return tr("A picture at the %s. %s", placeOf(box, page), caption)
}
