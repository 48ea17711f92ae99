package corrections

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/disintegration/imaging"
	"github.com/natefinch/atomic"

	"descry/captioner/dataset"
	"descry/captioner/things"
	"descry/captioner/train"
	"descry/models"
	"descry/models/lockfile"
)

// Store is a user's corrections. Any number of processes may share it.
type Store struct{ folders models.Folders }

// In returns the store in Descry's folders.
func In(folders models.Folders) Store { return Store{folders} }

// Dir is the data set's folder.
func (s Store) Dir() string { return filepath.Join(s.folders.Data, FolderName) }

// List reads them all.
func (s Store) List() (List, error) { return Read(os.DirFS(s.folders.Data)) }

// SetOr loads the data set at a path or, if that is empty, the corrections.
func (s Store) SetOr(path string) (*dataset.Set, error) {
	if path != "" {
		return dataset.Load(path)
	}
	list, err := s.List()
	if err == nil && len(list) == 0 {
		err = ErrNone
	}
	if err != nil {
		return nil, err
	}
	return dataset.Load(s.Dir())
}

// Add corrects a picture, in place of any earlier correction. It keeps a small copy, with none of the file's metadata.
func (s Store) Add(pixels *image.NRGBA, origin, words string) (Correction, error) {
	words = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(words, " "), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if utf8.RuneCountInString(words) > Longest || !strings.ContainsFunc(words, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number) }) {
		return Correction{}, ErrWords
	}
	const largest, quality = 1024, 92
	var small bytes.Buffer
	book, err := things.Load(s.folders)
	if err := errors.Join(err, imaging.Encode(&small, imaging.Fit(pixels, largest, largest, imaging.Lanczos), imaging.JPEG, imaging.JPEGQuality(quality))); err != nil {
		return Correction{}, err
	}
	added := Correction{format, fileFor(pixels), book.Unnamed(words), words, origin, time.Now()}
	return added, s.change(func(list List) (List, error) {
		return append(slices.DeleteFunc(list, func(c Correction) bool { return c.File == added.File }), added), atomic.WriteFile(filepath.Join(s.Dir(), added.File), &small)
	})
}

// Merge adds a backup's corrections of pictures that have none here, and returns how many those were.
func (s Store) Merge(backup fs.FS) (added int, _ error) {
	others, err := Read(backup)
	if err != nil {
		return 0, err
	}
	err = s.change(func(list List) (List, error) {
		for _, other := range others {
			if list.named(other.File) != nil {
				continue
			}
			file, err := backup.Open(FolderName + "/" + other.File)
			if err == nil {
				err = errors.Join(atomic.WriteFile(filepath.Join(s.Dir(), other.File), file), file.Close())
			}
			if err != nil {
				return nil, err
			}
			list, added = append(list, other), added+1
		}
		return list, nil
	})
	return added, err
}

// Delete removes corrections, their pictures, and what training has cached of those.
func (s Store) Delete(unwanted ...Correction) error {
	err := s.change(func(list List) (List, error) {
		return slices.DeleteFunc(list, func(c Correction) bool { return List(unwanted).named(c.File) != nil }), nil
	})
	if err != nil {
		return err
	}
	for _, one := range unwanted {
		path := filepath.Join(s.Dir(), one.File)
		if fault := train.ForgetFeatures(s.folders, path); !errors.Is(fault, fs.ErrNotExist) {
			err = errors.Join(err, fault, os.Remove(path))
		}
	}
	return err
}

// change writes the list last, so that a kill never leaves a line without its picture.
func (s Store) change(edit func(List) (List, error)) error {
	return lockfile.Replace(filepath.Join(s.Dir(), ListName), func() ([]byte, error) {
		list, err := s.List()
		if err == nil {
			list, err = edit(list)
		}
		var lines bytes.Buffer
		for _, one := range list {
			err = errors.Join(err, json.NewEncoder(&lines).Encode(one))
		}
		return lines.Bytes(), err
	})
}
