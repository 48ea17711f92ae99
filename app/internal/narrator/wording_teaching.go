package narrator

import (
	"errors"
	"image"
	"strings"

	"descry/app/internal/backup"
	"descry/app/internal/corrections"
	"descry/captioner"
	"descry/captioner/things"
)

// The names in the Teach view.
var (
	NameTeach       = tr("Teach")
	NameTeachThis   = tr("Teach this")
	NameThing       = tr("Name of the pet or thing")
	NamePhotos      = tr("Path of its photos")
	NameThings      = tr("Taught things")
	NameDeny        = tr("That is not it")
	NameRename      = tr("Rename to the typed name")
	NameUnlearn     = tr("Forget the thing")
	NameCorrect     = tr("Correct the caption")
	NameCorrections = tr("Corrections")
	NameUncorrect   = tr("Delete the correction")
	NameBackUp      = tr("Back up")
	NameRestore     = tr("Path of a backup to restore")
)

// Corrected is said when a correction is stored.
var Corrected = tr("Corrected. That is this picture's caption from now on.")

var (
	working      = tr("One moment.")
	notKept      = tr("Nothing was stored, since the model is not ready.")
	thisPicture  = tr("This picture")
	typeAName    = tr("Type the name first.")
	noPhotoUsed  = tr("Nothing was learned.")
	nothingNamed = tr("No taught thing was named in this picture.")
	selectAThing = tr("Several things were named. Select the wrong one in the Teach view first.")
	stepToOne    = tr("There are several pictures here. Go to one with the key for the next picture first.")
	keepCapture  = tr("A correction keeps a copy of this captured picture on your disk. Press Enter again to agree.")
	backupTitle  = tr("Descry backup")

	countPhotos      = counted("%d photo", "%d photos")
	countThings      = counted("%d thing", "%d things")
	countCorrections = counted("%d correction", "%d corrections")
	countModels      = counted("%d model", "%d models")
)

func corrected(fixed *corrections.Correction) string { return Sentence(fixed.Spoken) }

// withNames says a caption, with each name in its sentence if that is safe, and otherwise after it.
func withNames(found captioner.Caption, seen []things.Sighting, whole image.Rectangle) string {
	var after []string
	for _, one := range seen {
		named, inside := one.Into(found.Text)
		switch place := placeOf(one.Box, whole); {
		case inside:
			found.Text = named
		case one.Part && one.Sure:
			after = append(after, tr("At the %s is %s.", place, one.Name))
		case one.Part:
			after = append(after, tr("Something at the %s looks like %s.", place, one.Name))
		case one.Sure:
			after = append(after, tr("This is %s.", one.Name))
		case one.MentionedIn(found.Text):
			after = append(after, tr("The %s looks like %s.", one.Noun, one.Name))
		default:
			after = append(after, tr("It looks like %s.", one.Name))
		}
	}
	return strings.Join(append([]string{caption(found)}, after...), " ")
}

func aboutPhoto(photo things.Photo) string {
	said := map[things.Objection]string{
		things.Odd:       tr("%s is unlike the others. It was used, but check that it shows the same thing.", photo.Source),
		things.Unrelated: tr("%s is unlike the others, and was left out.", photo.Source),
		things.Repeated:  tr("%s is the same as another photo, and was left out.", photo.Source),
		things.Blank:     tr("%s is blank or too dark to show anything, and was left out.", photo.Source),
		things.Person:    tr("%s shows a person, and was left out.", photo.Source),
	}[photo.Objection]
	if photo.Flaw != 0 {
		said = photo.Source + ": " + flaws[photo.Flaw] + " " + said
	}
	return strings.TrimSpace(said)
}

// Thing is one in a list.
func Thing(thing things.Thing) string {
	said := tr("%s: %s, from %s.", thing.Name, thing.Noun, countPhotos(len(thing.Photos)))
	if thing.Lacks() > 0 {
		said += " " + tr("Teach %d more, and I will recognise it.", thing.Lacks())
	}
	return said
}

func taught(thing things.Thing) string {
	if thing.Lacks() > 0 {
		return Thing(thing)
	}
	return tr("Learned %s", Thing(thing))
}

func denied(thing things.Thing) string {
	said := tr("I won't call that %s again.", thing.Name)
	if thing.Lacks() > 0 {
		said += " " + Thing(thing)
	}
	return said
}

// Renamed confirms a new name.
func Renamed(name, to string) string {
	return tr("%s is now called %s.", Printable(name), Printable(to))
}

// Forgotten confirms that a thing is gone.
func Forgotten(name string) string { return tr("Forgot %s.", Printable(name)) }

// ThingsName names the list of things.
func ThingsName(count int) string { return countThings(count) }

// CorrectionsName names the list of corrections.
func CorrectionsName(count int) string { return countCorrections(count) }

// Correction is one in a list.
func Correction(one corrections.Correction) string {
	return Printable(one.Origin) + ": " + corrected(&one) + " " + one.Time.Local().Format(tr("2 January 2006."))
}

// Uncorrected confirms that corrections are gone.
func Uncorrected(count int) string {
	return tr("Deleted %s. A model already trained keeps what it learned.", countCorrections(count))
}

func contents(c backup.Contents) string {
	return tr("%s, %s and %s", countThings(c.Things), countCorrections(c.Corrections), countModels(c.Models))
}

// BackedUp says what was saved, and where.
func BackedUp(path string, saved backup.Contents) string {
	return tr("Saved %s as %s.", contents(saved), Printable(path))
}

// Restored says what a backup added.
func Restored(added backup.Contents) string {
	said := tr("Restored %s that were not here.", contents(added))
	if added.Renamed != nil {
		said += " " + tr("Some names were taken, so look for: %s.", strings.Join(added.Renamed, ", "))
	}
	return said
}

// untaught is empty unless err is why a thing was not learned.
func untaught(err error) string {
	switch {
	case errors.Is(err, things.ErrPerson):
		return tr("That seems to be a person. Descry learns pets and things, and does not recognise faces.")
	case errors.Is(err, things.ErrTooFew):
		return tr("Nothing was learned: that needs at least %d different photos of one thing.", things.FewestPhotos)
	case errors.Is(err, things.ErrNoNoun):
		return tr("I can't tell what kind of thing that is. Try a closer photo.")
	}
	return ""
}
