package narrator

import (
	"errors"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	"descry/captioner/train"
	"descry/models"
	"descry/speech"
)

// Size spells out its unit, which voices say better than "GB".
func Size(bytes int64) string {
	if bytes >= 995_000_000 {
		return tr("%.1f gigabytes", float64(bytes)/1e9)
	}
	if megabytes := (bytes + 500_000) / 1_000_000; megabytes > 0 || bytes == 0 {
		return countMegabytes(int(megabytes))
	}
	return tr("under a megabyte")
}

// Sentence gives a message a capital and a full stop.
func Sentence(message string) string {
	lines := strings.Split(strings.TrimSpace(message), "\n")
	for i, line := range lines {
		if first, size := utf8.DecodeRuneInString(line); size > 0 && !strings.ContainsAny(strings.Fields(line + " .")[0], "./-_") {
			line = string(unicode.ToUpper(first)) + line[size:]
		}
		if line != "" && !strings.ContainsAny(line[len(line)-1:], ".?!:;") {
			line += "."
		}
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// Trouble says what went wrong with anything but a picture, and what may mend it.
func Trouble(err error) string {
	if relayed, found := errors.AsType[*mishap](err); found {
		return relayed.Sentence
	}
	if said := reasonFor(err) + untaught(err); said != "" {
		return said
	}
	if short, found := errors.AsType[*train.MemoryError](err); found {
		return tr("There is too little memory: training needs %s, and has %s. Close some programs, and try again.", Size(short.Needed), Size(short.Free))
	}
	if full, found := errors.AsType[*models.SpaceError](err); found {
		return tr("The disk is too full: %s needs %s, and has %s.", Printable(full.Dir), Size(full.Needed), Size(full.Free))
	}
	const windowsDiskFull = syscall.Errno(112)
	if errors.Is(err, syscall.ENOSPC) || onWindows && errors.Is(err, windowsDiskFull) {
		return tr("The disk is full. Free some space, and try again.")
	}
	if stopped, found := errors.AsType[*models.DownloadError](err); found {
		return tr("%s Try again to go on from there.", Sentence(tr("The download of %s stopped: %v", stopped.Model, stopped.Err)))
	}
	if errors.Is(err, speech.ErrNoDevice) {
		return tr("There is no sound device, so nothing can be spoken.")
	}
	if faulty, found := errors.AsType[*models.Error](err); found {
		return Sentence(faulty.Error())
	}
	return Sentence(err.Error())
}

// Fetchable returns the download that would mend err, if one would.
func Fetchable(err error) (models.Listing, bool) {
	if relayed, found := errors.AsType[*mishap](err); found {
		return models.Listed(relayed.Missing)
	}
	if faulty, found := errors.AsType[*models.Error](err); found && (errors.Is(err, models.ErrNotInstalled) || errors.Is(err, models.ErrDamaged)) {
		return models.Listed(faulty.Model)
	}
	return models.Listing{}, false
}

// DeviceChosen reports what `--device auto` settled on.
func DeviceChosen(device, reason string) string {
	if device == "cpu" {
		return Sentence(tr("Using the CPU: %s", reason))
	}
	return Sentence(tr("Using the graphics card %s", reason))
}

func cardFound(name string) string {
	return tr("Found the graphics card %s. It is used wherever it is faster than the CPU.", name)
}

var retreated = tr("The graphics card failed, so the CPU has taken over.")

// Unsorted explains why text may be taken for a picture.
func Unsorted(err error) string {
	return tr("%s Without it captions are unchecked, and text may be taken for a picture.", Trouble(err))
}

// PlainVoice explains why a system voice is speaking.
func PlainVoice(err error) string { return tr("%s Speaking with %s.", Trouble(err), speech.PlainName) }

// StoreProgress words the store's progress, seldom enough to listen to.
type StoreProgress struct {
	last models.Progress
	at   time.Time
}

// Next returns what to say now, which is usually nothing.
func (s *StoreProgress) Next(progress models.Progress, now time.Time) string {
	const quiet = 10 * time.Second
	fresh := progress.Model != s.last.Model || progress.Stage != s.last.Stage
	if !fresh && (progress.Stage != models.Downloading || now.Sub(s.at) < quiet || percent(progress)/5 == percent(s.last)/5) {
		return ""
	}
	s.last, s.at = progress, now
	switch {
	case progress.Stage == models.Preparing:
		return tr("Preparing %s for this computer. This is done once.", progress.Model)
	case progress.Stage == models.Waiting:
		return tr("Waiting for another copy of Descry to finish with %s.", progress.Model)
	case fresh:
		return tr("Downloading %s, %s.", progress.Model, Size(progress.Total))
	}
	return tr("%d percent.", percent(progress))
}

func percent(progress models.Progress) int64 { return 100 * progress.Done / max(1, progress.Total) }

// UsingDefaults explains why the user's settings are not in force.
func UsingDefaults(err error) string { return tr("%s Using the defaults.", Trouble(err)) }
