package gui

import (
	"os"
	"strings"

	"fyne.io/fyne/v2"

	"descry/app/internal/chooser"
	"descry/app/internal/gui/controls"
	"descry/app/internal/narrator"
	"descry/app/internal/sources"
)

func (w *Window) choose(folder bool) {
	if w.narrator.Announce(narrator.ChooserTitle); w.choosing {
		return
	}
	w.choosing = true
	owner := w.handle()
	go func() {
		chosen, err := chooser.Ask(narrator.ChooserTitle, folder, owner)
		fyne.Do(func() {
			if w.choosing = false; err != nil && w.current.takes != nil {
				w.say(narrator.NoChooser)
			} else if err != nil {
				w.turnTo(w.views[describeView])
				w.group.FocusQuietly(w.describing.path)
				w.say(narrator.NoChooser)
			} else if len(chosen) > 0 {
				w.take(chosen)
			}
		})
	}()
}

// take gives files to the view that is showing.
func (w *Window) take(paths []string) {
	if w.current.takes != nil && len(paths) > 0 {
		w.current.takes(paths)
	} else {
		w.describe(paths)
	}
}

// pathField makes a field in which Enter passes on a path, if one has been typed.
func (w *Window) pathField(name string, use func(paths []string)) *controls.Field {
	field := w.group.Field(name, nil)
	field.OnSubmitted = func(text string) {
		if paths := typedPaths(text); paths != nil {
			field.SetText("")
			use(paths)
		}
	}
	return field
}

// typedPaths reads a path as people type or paste it: in quotation marks, as a file address, or from the home folder.
func typedPaths(text string) []string {
	if _, err := os.Lstat(text); err == nil {
		return []string{text}
	}
	if text = strings.Trim(strings.TrimSpace(text), `"'`); text == "" {
		return nil
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(text+"/", "~/") {
		text = home + text[1:]
	}
	return []string{sources.PathOf(text)}
}
