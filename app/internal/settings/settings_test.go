package settings

import (
	"path/filepath"
	"reflect"
	"testing"

	"descry/models"
	"descry/models/modelstest"
)

func TestFormatOneOpensAndKeepsWhatIsNotChanged(t *testing.T) {
	folders := models.FoldersIn(t.TempDir())
	modelstest.Write(t, filepath.Join(folders.Config, "settings.json"), "\ufeff"+`{"format": 1, "model": "dogs", "voice": "espeak-ng", "rate": 2.5}`)
	modelstest.Must(t, Change(folders, func(s *Settings) { s.Model = "cats" }))
	if got, err := Load(folders); !reflect.DeepEqual(got, Settings{Format: 1, Model: "cats", Voice: "espeak-ng", Rate: 2.5}) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for _, content := range []string{`{"format": 2}`, `{"format": 1, "rate": 90}`, `{"form`} {
		folders := models.FoldersIn(t.TempDir())
		path := modelstest.Write(t, filepath.Join(folders.Config, "settings.json"), content)
		if got, err := Load(folders); err == nil || !reflect.DeepEqual(got, Defaults()) || Change(folders, func(*Settings) {}) == nil || modelstest.Read(t, path) != content {
			t.Errorf("%s gives %+v, %v", content, got, err)
		}
	}
}
