package backup

import (
	"archive/zip"
	"bytes"
	"image/color"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"descry/app/internal/corrections"
	"descry/captioner"
	"descry/captioner/things"
	"descry/models"
	"descry/models/modelstest"
)

// userWith has a thing called Juno, a correction and a model called mine, all of which differ with the seed.
func userWith(t testing.TB, seed int) *models.Store {
	t.Helper()
	store, dir := models.NewStore(models.FoldersIn(t.TempDir())), t.TempDir()
	var photo things.Vector
	photo[seed] = 1
	const header = `{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}`
	modelstest.Write(t, filepath.Join(dir, "adapter.safetensors"), string([]byte{byte(len(header)), 0, 0, 0, 0, 0, 0, 0})+header+string([]byte{byte(seed), 0, 0, 0}))
	modelstest.Write(t, filepath.Join(dir, "adapter.json"), `{"format": 1, "base": "smolvlm-500m", "rank": 8}`)
	model, modelErr := captioner.Recognise(dir)
	model.Name = "mine"
	_, err := corrections.In(store.Folders()).Add(imaging.New(8, 8, color.Gray{Y: uint8(seed)}), "a.jpg", "Juno asleep.")
	modelstest.Must(t, modelErr, err, store.Import(t.Context(), model), things.Change(store.Folders(), func(book *things.Book) error {
		return book.Add(things.Thing{Name: "Juno", Noun: "dog", Photos: []things.Vector{photo}})
	}))
	return store
}

func saved(t testing.TB, store *models.Store) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := Write(t.Context(), store, &file)
	modelstest.Must(t, err)
	return file.Bytes()
}

func TestRestoringAddsWhatIsMissingAndLosesNothing(t *testing.T) {
	file := modelstest.Write(t, filepath.Join(t.TempDir(), "mine.zip"), string(saved(t, userWith(t, 1))))
	empty, other := models.NewStore(models.FoldersIn(t.TempDir())), userWith(t, 2)
	for i, c := range []struct {
		store *models.Store
		added Contents
		holds int
	}{{empty, Contents{1, 1, 1, nil}, 1}, {empty, Contents{}, 1}, {other, Contents{1, 1, 1, []string{"Juno 2", "mine 2"}}, 2}, {other, Contents{}, 2}} {
		added, restoreErr := Restore(t.Context(), c.store, file)
		holds, err := Write(t.Context(), c.store, io.Discard)
		if modelstest.Must(t, restoreErr, err); !reflect.DeepEqual(added, c.added) || !reflect.DeepEqual(holds, Contents{c.holds, c.holds, c.holds, nil}) {
			t.Errorf("try %d added %+v, and holds %+v", i, added, holds)
		}
	}
}

// altered returns a backup with one entry added or replaced.
func altered(t *testing.T, good []byte, name string, mode fs.FileMode, content string) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	original, err := zip.NewReader(bytes.NewReader(good), int64(len(good)))
	for _, entry := range original.File {
		if entry.Name != name {
			modelstest.Must(t, archive.Copy(entry))
		}
	}
	header := &zip.FileHeader{Name: name}
	header.SetMode(mode)
	entry, createErr := archive.CreateHeader(header)
	_, writeErr := io.WriteString(entry, content)
	modelstest.Must(t, err, createErr, writeErr, archive.Close())
	return file.Bytes()
}

func TestABadBackupChangesNothingInTheStoreOrOutsideIt(t *testing.T) {
	good := saved(t, userWith(t, 1))
	with := func(name string, mode fs.FileMode, content string) []byte {
		return altered(t, good, name, mode, content)
	}
	outside := t.TempDir()
	for name, content := range map[string][]byte{
		"cut off": good[:len(good)/2], "a changed byte": bytes.Replace(good, []byte("F32"), []byte("I32"), 1),
		"dots": with("../../../stray", 0o600, "x"), "absolute": with(filepath.Join(outside, "stray"), 0o600, "x"), "backslashes": with(`..\..\stray`, 0o600, "x"),
		"a link": with("models/link", fs.ModeSymlink, outside), "newer": with(indexName, 0o600, `{"format": 2}`),
		"a model's name":      with(indexName, 0o600, `{"format": 1, "models": ["../models/mine"]}`),
		"a correction's name": with("corrections/metadata.jsonl", 0o600, `{"format": 1, "file_name": "../../stray", "spoken": "x"}`),
	} {
		file := modelstest.Write(t, filepath.Join(t.TempDir(), "bad.zip"), string(content))
		if _, err := Restore(t.Context(), models.NewStore(models.FoldersIn(filepath.Join(outside, "home"))), file); err == nil {
			t.Errorf("%s was restored", name)
		}
		modelstest.Must(t, fs.WalkDir(os.DirFS(outside), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				t.Errorf("%s left %s", name, path)
			}
			return err
		}))
	}
}

// FuzzBackup changes one entry, since the archive's checksums would turn away almost any change to its bytes.
func FuzzBackup(f *testing.F) {
	good := saved(f, userWith(f, 1))
	archive, err := zip.NewReader(bytes.NewReader(good), int64(len(good)))
	modelstest.Must(f, err)
	for _, entry := range archive.File {
		content, err := fs.ReadFile(archive, entry.Name)
		modelstest.Must(f, err)
		f.Add(entry.Name, string(content))
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		if strings.HasSuffix(name, "/") || len(name) > 1000 {
			return // It cannot be written.
		}
		dir := t.TempDir()
		store := models.NewStore(models.FoldersIn(filepath.Join(dir, "home")))
		added, refusal := Restore(t.Context(), store, modelstest.Write(t, filepath.Join(dir, "backup.zip"), string(altered(t, good, name, 0o600, content))))
		holds, err := Write(t.Context(), store, io.Discard)
		if refusal != nil {
			added = Contents{}
		}
		empty := added.Things+added.Models+added.Corrections == 0 // which cannot be backed up
		if beside, _ := os.ReadDir(dir); (err != nil) != empty || len(beside) > 2 || holds.Things != added.Things || holds.Models != added.Models || holds.Corrections != added.Corrections {
			t.Errorf("after %v it added %+v, and holds %+v beside %v: %v", refusal, added, holds, beside, err)
		}
	})
}
