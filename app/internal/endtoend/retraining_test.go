//go:build acceptance

package endtoend

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"descry/models"
	"descry/models/modelstest"
)

func TestAcceptanceWithOrcaFromTeachingToANewModelAndBack(t *testing.T) {
	d := newDesktop(t, models.DefaultCaptioner, models.Sorter, modelstest.Reader)
	photo := func(subject, number string) string { return modelstest.Shared(t, "own-things", subject, number+".jpg") }
	folder := t.TempDir()
	for _, number := range []string{"01", "02"} {
		modelstest.Must(t, os.Symlink(photo("cat", number), filepath.Join(folder, number+".jpg")))
	}
	for subject, caption := range map[string]string{"clock": "A yellow alarm clock.", "teapot": "A brown teapot."} {
		d.run(program("descry"), "correct", photo(subject, "00"), caption)
	}
	ear, _ := d.startOrca()
	d.start(program("descry-desktop"), photo("cat", "00"))
	window := d.window("Descry", "0")
	ear.hears("cat")
	answer := func(key, prompt, typed string, replies ...string) {
		t.Helper()
		d.press(window, key)
		ear.hears(prompt)
		d.enter(window, typed)
		ear.hears(replies...)
	}
	answer("ctrl+g", "Name of the pet or thing", "Murka", "Teach 2 more")
	answer("Tab", "Path of its photos", folder, "Learned Murka: cat, from 3 photos")
	answer("ctrl+l", "Path of a picture", photo("cat", "03"), "Murka, a")
	answer("ctrl+u", "Correct the caption", "Murka outdoors.", "Corrected")

	d.press(window, "ctrl+6")
	ear.hears("Training report")
	d.press(window, "ctrl+e")
	ear.hears("Found 2 pictures", "won't be able to tell", "training should take about", "Press Control S to start")
	for _, reply := range []string{"Training has started", "Training is paused", "Training has started"} {
		d.press(window, "ctrl+s")
		ear.hears(reply)
	}
	d.press(window, "F9")
	ear.hears("Training is getting ready", "the new model is called my model 1")
	ear.hears("too few of your pictures to tell", "On general pictures", "Old:", "New:", "Press Control S to switch")

	stored := func() string { return modelstest.Read(t, filepath.Join(models.UserFolders().Config, "settings.json")) }
	d.press(window, "ctrl+s")
	if ear.hears("Now using my model 1"); !strings.Contains(stored(), `"model": "my model 1"`) {
		t.Error(stored())
	}
	answer("ctrl+k", "Question about the picture", "Is there a cat?", "Yes")
	d.press(window, "ctrl+6", "ctrl+z")
	if ear.hears("Back to " + models.DefaultCaptioner); !strings.Contains(stored(), `"model": "`+models.DefaultCaptioner) {
		t.Error(stored())
	}
	d.press(window, "ctrl+j")
	ear.hears("I won't call that Murka again")
}
