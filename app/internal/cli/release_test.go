package cli

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"descry/app/internal/action"
	"descry/app/internal/history"
	"descry/app/internal/hotkey"
	"descry/app/internal/release"
	"descry/app/internal/settings"
	"descry/models"
	"descry/models/modelstest"
)

func TestTheVersionIsThatInFyneAppToml(t *testing.T) {
	u := newUser(t)
	out, _ := u.run(Done, "--version")
	version := strings.TrimSpace(strings.TrimPrefix(out, "descry version"))
	u.hears(modelstest.Read(t, modelstest.Root("FyneApp.toml")), `Version = "`+version+`"`, `ID = "`+release.ID+`"`, `Name = "`+release.Name+`"`)
}

// The store in testdata was written by version 0.1.0, and must never be changed. Its adapter has one number in place of weights.
func TestAStoreOfTheFirstReleaseOpensWhole(t *testing.T) {
	u := newUser(t)
	modelstest.Must(t, os.CopyFS(u.home, os.DirFS("testdata/store-0.1.0")))
	folders := models.FoldersIn(u.home)
	chosen, err := settings.Load(folders)
	want := settings.Settings{
		Format: chosen.Format, Model: "mine", FormerModel: models.DefaultCaptioner, Device: "cpu", Voice: "espeak-ng", Rate: 2.5, Volume: 70, FullDetail: true,
		Theme: settings.Contrast, TextSize: 200, Panel: true, History: settings.Everything, Milestones: settings.Milestones{Welcomed: true},
		Keys: hotkey.Bindings{action.Focus: {Control: true, Super: true, Name: "f"}, action.Watch: {}},
	}
	if !reflect.DeepEqual(chosen, want) {
		t.Errorf("%+v: %v", chosen, err)
	}

	past := history.New(folders)
	modelstest.Must(t, past.Open())
	batch, err := past.Unfinished()
	if found := past.Search("green eyes"); err != nil || len(found) != 1 || found[0].File != "/photos/caf\xe9 #1.jpg" || found[0].Taken.Year() != 2020 || found[0].Batch != batch.ID || len(batch.Files) != 2 {
		t.Errorf("%+v, %+v: %v", found, batch, err)
	}

	restored := newUser(t)
	restored.run(Done, "restore", filepath.Join(u.home, "backup.zip"))
	for _, one := range []user{u, restored} {
		for command, part := range map[string]string{"things": "Мурка", "corrections": "My morning coffee.", "models": "mine: captioner, installed"} {
			out, _ := one.run(Done, command, "list")
			one.hears(out, part)
		}
		adapter, err := models.NewStore(models.FoldersIn(one.home)).Find("mine")
		modelstest.Must(t, err)
		modelstest.Must(t, adapter.Verify())
	}
}
