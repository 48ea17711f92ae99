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

func TestAFileAddressGivesItsPath(t *testing.T) {
	host, err := os.Hostname()
	modelstest.Must(t, err)
	for address, want := range map[string]string{
		"file:///a/%D0%BA%20b.jpg": "/a/к b.jpg", "FILE://localhost/a.jpg": "/a.jpg", "file:/a.jpg": "/a.jpg", "file://" + host + "/a.jpg": "/a.jpg",
		"file:///100%.jpg": "/100%.jpg", "file:///what?.jpg": "/what?.jpg", "file:///a.pdf#page=2": "/a.pdf#page=2",
		"file://elsewhere.invalid/a.jpg": "file://elsewhere.invalid/a.jpg", "a%20b.jpg": "a%20b.jpg",
	} {
		if got := PathOf(address); got != want {
			t.Errorf("%s gives %q", address, got)
		}
	}
}
