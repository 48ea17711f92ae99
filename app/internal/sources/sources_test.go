package sources

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"descry/models/modelstest"
)

func TestAFolderGivesItsPicturesInCountingOrder(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"00.jpg": "", "10.jpg": "", "2.PNG": "", "no extension": "GIF89a", "notes.txt": "text", ".hidden.jpg": "", "more/1.bmp": ""} {
		modelstest.Write(t, filepath.Join(dir, name), content)
	}
	modelstest.Must(t, os.Symlink(dir, filepath.Join(dir, "more", "loop")))
	var names []string
	for _, source := range Expand(t.Context(), []string{dir, filepath.Join(dir, "notes.txt")}) {
		names = append(names, filepath.Base(source.Path))
	}
	if !slices.Equal(names, []string{"00.jpg", "2.PNG", "10.jpg", "1.bmp", "no extension", "notes.txt"}) {
		t.Errorf("%q", names)
	}
}

func TestAnEmptyFolderIsNotPassedOverInSilence(t *testing.T) {
	if _, err := Expand(t.Context(), []string{t.TempDir()})[0].Open(nil); !errors.Is(err, ErrNoPictures) {
		t.Errorf("the error is %v", err)
	}
}
