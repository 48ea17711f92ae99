package narrator

import (
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/adrg/xdg"
	"github.com/jeandeaual/go-locale"
	"github.com/leonelquinteros/gotext"
)

// catalogue has the user's translation of the wording files, if there is one. Their English is its keys.
var catalogue = func() *gotext.Locale {
	language, _ := locale.GetLanguage() // With none, the English is used.
	found := gotext.NewLocale(filepath.Join(xdg.DataHome, "locale"), language)
	found.AddDomain("descry")
	return found
}()

func tr(format string, values ...any) string { return catalogue.Get(format, values...) }

// counted returns a function that gives a number and its noun.
func counted(one, many string) func(int) string {
	return func(number int) string { return fmt.Sprintf(catalogue.GetN(one, many, number), number) }
}

var (
	countCaptions     = counted("%d caption", "%d captions")
	countDescriptions = counted("%d description", "%d descriptions")
	countHours        = counted("%d hour", "%d hours")
	countLines        = counted("%d line", "%d lines")
	countMegabytes    = counted("%d megabyte", "%d megabytes")
	countMinutes      = counted("%d minute", "%d minutes")
	countMonitors     = counted("%d monitor", "%d monitors")
	countParameters   = counted("%d parameter", "%d parameters")
	countPictures     = counted("%d picture", "%d pictures")
	countPieces       = counted("%d piece", "%d pieces")
	countResults      = counted("%d result", "%d results")
	countSeconds      = counted("%d second", "%d seconds")
	countSteps        = counted("%d step", "%d steps")
	countWords        = counted("%d word", "%d words")
)

const onWindows = runtime.GOOS == "windows"

// platformed returns the name that something has here.
func platformed(linux, windows string) string {
	if onWindows {
		return windows
	}
	return linux
}
