package things

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"descry/models"
	"descry/models/lockfile"
)

// FileName is the one file that holds every thing.
const FileName = "things.json"

const format = 1

// Load reads the user's book, which is empty until something is taught.
func Load(folders models.Folders) (*Book, error) { return Read(os.DirFS(folders.Data)) }

// Read reads the book in a folder or a backup.
func Read(folder fs.FS) (*Book, error) {
	book := &Book{Format: format}
	data, err := fs.ReadFile(folder, FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return book, nil
	} else if err == nil {
		err = json.Unmarshal(data, book)
	}
	for _, thing := range book.Things {
		_, badName := Tidy(thing.Name)
		_, badNoun := Tidy(thing.Noun)
		err = errors.Join(err, badName, badNoun)
	}
	if book.Format > format {
		return &Book{}, fmt.Errorf("the list of taught things %w", models.ErrNewerFormat)
	} else if err != nil {
		return &Book{}, fmt.Errorf("the taught things in %s cannot be read: %w", FileName, err)
	}
	return book, nil
}

// Change alters the stored book. It changes nothing if that cannot be read, or if change fails.
func Change(folders models.Folders, change func(*Book) error) error {
	return lockfile.Replace(filepath.Join(folders.Data, FileName), func() ([]byte, error) {
		book, err := Load(folders)
		if err == nil {
			err = change(book)
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(book)
	})
}
