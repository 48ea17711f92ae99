package endtoend

import (
	"path/filepath"
	"strings"
	"testing"

	"descry/models"
	"descry/models/modelstest"
)

func TestTheDoctorFindsWhatIsMissingAndSaysWhatToDo(t *testing.T) {
	d := newDesktop(t, models.DefaultCaptioner, models.DefaultVoice)
	d.startResident()
	found := d.run(program("descry"), "doctor")
	for _, want := range []string{
		"Runtime: working", "Devices: working", "Models: warning", "Run: descry models pull siglip", "Sound: working", "None is running", "Capture: working", "Keys: working",
	} {
		if !strings.Contains(found, want) {
			t.Errorf("%q is not in %s", want, found)
		}
	}
}

func TestATranslationIsUsed(t *testing.T) {
	d := newDesktop(t)
	data := t.TempDir()
	modelstest.Write(t, filepath.Join(data, "locale", "de", "descry.po"), "msgid \"List these keys\"\nmsgstr \"Tasten auflisten\"\n")
	if said := d.run("env", "XDG_DATA_HOME="+data, "LANGUAGE=de", "LC_ALL=de_DE.UTF-8", program("descry"), "keys"); !strings.Contains(said, "Tasten auflisten") {
		t.Error(said)
	}
}

func TestDamagedFilesAreSetAsideAndSpokenOf(t *testing.T) {
	d := newDesktop(t)
	folders, ear := models.UserFolders(), d.overhear()
	damaged := []string{filepath.Join(folders.Config, "settings.json"), filepath.Join(folders.Data, "history.jsonl")}
	for _, path := range damaged {
		modelstest.Write(t, path, "{oops\n")
	}
	d.start(program("descry-desktop"))
	for _, path := range damaged {
		d.await("word of "+path, func() bool { return strings.Contains(ear.all(), filepath.Base(path)) })
		if kept, err := filepath.Glob(path + ".damaged-*"); len(kept) != 1 || modelstest.Read(t, kept[0]) != "{oops\n" {
			t.Error(kept, err)
		}
	}
}
