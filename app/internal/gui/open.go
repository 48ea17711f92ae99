package gui

import (
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/rymdport/portal/filechooser"

	"descry/app/internal/narrator"
)

// choose opens the desktop's own file chooser, since a screen reader cannot use Fyne's.
func (w *Window) choose(folder bool) {
	if w.narrator.Announce(narrator.ChooserTitle); w.choosing {
		return
	}
	w.choosing = true
	go func() {
		chosen, err := filechooser.OpenFile("", narrator.ChooserTitle, &filechooser.OpenFileOptions{Multiple: !folder, Directory: folder, HandleToken: "descry" + rand.Text()})
		fyne.Do(func() {
			if w.choosing = false; err != nil {
				w.turnTo(w.views[describeView])
				w.group.FocusQuietly(w.describing.path)
				w.say(narrator.NoChooser)
			} else if len(chosen) > 0 {
				for i, address := range chosen {
					chosen[i] = pathOf(address)
				}
				w.describe(chosen)
			}
		})
	}()
}

func pathOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "file" {
		return filepath.FromSlash(parsed.Path)
	}
	return address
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
	return []string{pathOf(text)}
}
