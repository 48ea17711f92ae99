package corrections

import (
	"errors"
	"image/color"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"descry/models"
	"descry/models/modelstest"
)

func TestTheLastCorrectionOfEachPictureIsFoundAndIsWhatTrainingReads(t *testing.T) {
	modelstest.Property(t, func(r *rapid.T) {
		store, want := In(models.FoldersIn(t.TempDir())), map[uint8]string{}
		for _, shade := range rapid.SliceOfN(rapid.Uint8Max(2), 1, 4).Draw(r, "shades") {
			words := "A " + rapid.StringOfN(rapid.RuneFrom([]rune(`aé犬"\,{= `+"\n\t")), 0, 9, -1).Draw(r, "words")
			_, err := store.Add(imaging.New(4, 4, color.Gray{Y: shade}), "", words)
			modelstest.Must(t, err)
			want[shade] = strings.Join(strings.Fields(words), " ")
		}
		list, listErr := store.List()
		set, err := store.SetOr("")
		if err := errors.Join(listErr, err); err != nil || len(set.Examples) != len(want) || set.Skipped != nil || list.For(imaging.New(2, 8, color.Black)) != nil {
			r.Fatal(set, err)
		}
		for shade, words := range want {
			found := list.For(imaging.New(4, 4, color.Gray{Y: shade}))
			for _, example := range set.Examples {
				if found.Spoken != words || filepath.Base(example.Path) == found.File && example.Captions[0] != words {
					r.Fatal(found, example, words)
				}
			}
		}
		modelstest.Must(t, store.Delete(list...))
		if left, _ := filepath.Glob(filepath.Join(store.Dir(), "*.jpg")); left != nil {
			r.Fatal(left)
		}
	})
}

func TestAListThatCannotBeReadIsNeverWrittenOver(t *testing.T) {
	store := In(models.FoldersIn(t.TempDir()))
	for _, content := range []string{`{"format": 2}`, `{"format": 1, "file_na`, `{"format": 1, "file_name": "../x.jpg", "spoken": "x"}`} {
		path := modelstest.Write(t, filepath.Join(store.Dir(), ListName), content)
		if _, err := store.Add(imaging.New(4, 4, color.Black), "", "A dog."); err == nil || modelstest.Read(t, path) != content {
			t.Error(content, err)
		}
	}
}
