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
		return "Standard input"
	}
	return Printable(filepath.Base(path))
}

func caption(found captioner.Caption) string {
	if found.Text == "" {
		return "I can't tell what this picture shows."
	}
	said := strings.Join(append([]string{found.Text}, found.Alternatives...), " Or: ")
	if found.Unsure {
		said = notSure + said
	}
	if found.Unsorted {
		said += " This caption is unchecked."
	}
	return said
}

const notSure = "I'm not sure: "

func blank(found captioner.Blank, shot *screen.Shot) string {
	colour := colourName(found.Colour)
	if colour == "black" && !found.Noisy && shot != nil && shot.Kind != screen.Clipboard {
		return blackScreen
	}
	said := "A blank picture, all " + colour + "."
	if found.Noisy {
		said = "A picture of noise, with nothing to make out."
	} else if found.Uneven {
		said = "A nearly blank picture, mostly " + colour + "."
	}
	if colour == "black" {
		said += " The lens may be covered, or the screen may be off or behind a screen curtain."
	}
	return said
}

var flaws = map[captioner.Flaw]string{
	captioner.TooDark:   "This photo is too dark. Try turning on a light, or the flash.",
	captioner.WashedOut: "This photo is washed out. Try turning away from the light, or turning off the flash.",
	captioner.Blurred:   "This photo is blurred. Try holding the camera still, and a little further back.",
}

var places = [9]string{"top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"}

func placeOf(box, page image.Rectangle) string {
	centre := box.Min.Add(box.Max).Div(2)
	return places[3*(3*centre.Y/page.Dy())+3*centre.X/page.Dx()]
}

func answer(found captioner.Answer) string {
	said := map[captioner.Reply]string{
		captioner.CannotTell: "I can't tell.",
		captioner.Yes:        "Yes.",
		captioner.No:         "No.",
		captioner.Said:       found.Text,
		captioner.Absent:     "I can't tell: I see no " + Printable(found.Text) + ".",
		captioner.NotWritten: "I can't tell: I found no writing that says.",
		captioner.Plotted:    "I can't tell. " + unreadValues,
		captioner.Empty:      "I can't tell: the picture is blank.",
	}[found.Reply]
	var quotations []string
	for _, passage := range found.Passages {
		quotations = append(quotations, quoted(passage))
	}
	if quotations != nil {
		said = "It says: " + strings.Join(quotations, " Also: ")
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
		return "black"
	case spread < 24 && brightest > 228:
		return "white"
	case spread < 24:
		return "grey"
	case reddish && min(r, g, b) > 120:
		return "pink"
	case reddish:
		return "red"
	case hue < 45 && brightest < 180:
		return "brown"
	case hue < 45:
		return "orange"
	case hue < 70:
		return "yellow"
	case hue < 165:
		return "green"
	case hue < 190:
		return "turquoise"
	case hue < 260:
		return "blue"
	case hue < 310:
		return "purple"
	}
	return "pink"
}

// Unreadable is one sentence that names a file, and why it could not be described.
func Unreadable(path string, err error) string {
	if worded(err) {
		return Trouble(err)
	}
	return Name(path) + " " + fault(err) + "."
}

func fault(err error) string {
	if found, inContent := errors.AsType[*picture.Error](err); inContent {
		return map[picture.Cause]string{
			picture.Empty:        "is empty",
			picture.NotAFile:     "is not an ordinary file",
			picture.NotAPicture:  "is not a picture",
			picture.OtherFormat:  fmt.Sprintf("is in the %s format, which Descry cannot open; save it as JPEG or PNG", found.Format),
			picture.RareVariant:  fmt.Sprintf("is a rare kind of %s that Descry cannot open", found.Format),
			picture.Damaged:      fmt.Sprintf("is a %s picture that is cut off or damaged", found.Format),
			picture.TooManyBytes: fmt.Sprintf("is larger than the limit of %s", Size(picture.MaxBytes)),
			picture.TooManyPixels: fmt.Sprintf("is too large: it claims %d by %d pixels, and the limit is %d million, or %d on a side",
				found.Width, found.Height, picture.MaxPixels/1_000_000, picture.MaxSide),
		}[found.Cause]
	}
	switch {
	case errors.Is(err, sources.ErrNoPictures):
		return "is a folder with no pictures in it"
	case errors.Is(err, sources.ErrTooDeep):
		return fmt.Sprintf("is more than %d folders deep, and was left out", sources.MaxDepth)
	case errors.Is(err, fs.ErrNotExist):
		return "was not found"
	case errors.Is(err, fs.ErrPermission):
		return "cannot be opened without permission"
	}
	if onDisk, found := errors.AsType[*fs.PathError](err); found {
		return "could not be read: " + onDisk.Err.Error()
	}
	return "could not be described: " + Printable(err.Error())
}

// Glances says in which ninth of the picture a model looked most, for each word.
func Glances(glances []captioner.Glance) string {
	lines := []string{"Where the model looked most, for each word:"}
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
