package narrator

import (
	"fmt"
	"image"
	"strings"

	"descry/app/internal/screen"
	"descry/captioner"
)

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
		captioner.NotWritten: tr("I can't tell: I found no writing about that."),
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
