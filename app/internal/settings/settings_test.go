package settings

import (
	"path/filepath"
	"reflect"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"descry/models"
	"descry/models/modelstest"
)

func TestFormatOneOpensAndKeepsWhatIsNotChanged(t *testing.T) {
	for _, saved := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		folders := models.FoldersIn(t.TempDir())
		text, err := saved.NewEncoder().String(`{"format": 1, "model": "dogs", "voice": "espeak-ng", "rate": 2.5}`)
		modelstest.Write(t, filepath.Join(folders.Config, "settings.json"), text)
		modelstest.Must(t, err, Change(folders, func(s *Settings) { s.Model = "cats" }))
		want := Defaults()
		want.Model, want.Voice, want.Rate = "cats", "espeak-ng", 2.5
		if got, err := Load(folders); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v, %v", got, err)
		}
	}
}

func TestADamagedFileIsSetAsideAndANewerOneLeftAlone(t *testing.T) {
	for content, keptAs := range map[string]string{
		`{"format": 2, "rate": "quick", "keys": {"stop": "hyper"}}`: "", `{"format": 1, "rate": 90}`: ".damaged-*", `{"form`: ".damaged-*", `{"text_size": 0}`: ".damaged-*",
	} {
		folders := models.FoldersIn(t.TempDir())
		path := modelstest.Write(t, filepath.Join(folders.Config, "settings.json"), content)
		got, err := Load(folders)
		changeErr := Change(folders, func(s *Settings) { s.Rate = 2 })
		kept, _ := filepath.Glob(path + keptAs)
		if err == nil || !reflect.DeepEqual(got, Defaults()) || (changeErr != nil) != (keptAs == "") || len(kept) != 1 || modelstest.Read(t, kept[0]) != content {
			t.Errorf("%s gives %+v, %v, %v, %v", content, got, err, changeErr, kept)
		}
	}
}
