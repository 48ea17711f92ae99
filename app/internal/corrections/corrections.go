// Package corrections keeps the captions that a user has put right, as a data set that training reads.
package corrections

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/disintegration/imaging"
	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"descry/captioner/dataset"
	"descry/captioner/things"
	"descry/captioner/train"
	"descry/models"
)

// FolderName holds the list, and a picture for each of its lines.
const (
	FolderName = "corrections"
	ListName   = "metadata.jsonl"
)

const format = 1

// Longest is the most characters in a correction.
const Longest = 500

// Why a correction cannot be made or used.
var (
	ErrWords = fmt.Errorf("a correction needs some words, and at most %d characters", Longest)
	ErrNone  = errors.New("there are no corrections yet")
)

// Correction is one line of the list.
type Correction struct {
	Format int `json:"format"`
	// File is named by the hash of the original's pixels.
	File string `json:"file_name"`
	// Text is for training: Spoken, which is the user's own words, with nouns for taught names.
	Text   string `json:"text"`
	Spoken string `json:"spoken"`
	// Origin says what the picture was.
	Origin string    `json:"origin"`
	Time   time.Time `json:"time"`
}

// List has the oldest first.
type List []Correction

var validFile = regexp.MustCompile(`^[0-9a-f]{32}\.jpg$`)

func fileFor(pixels *image.NRGBA) string {
	digest := sha256.New()
	digest.Write(fmt.Append(nil, pixels.Rect.Dx(), pixels.Rect.Dy()))
	for y := range pixels.Rect.Dy() {
		digest.Write(pixels.Pix[y*pixels.Stride:][:4*pixels.Rect.Dx()])
	}
	return fmt.Sprintf("%x.jpg", digest.Sum(nil)[:16])
}

// For returns the correction of exactly these pixels, or nil. A picture that is only similar may differ in what matters.
func (l List) For(pixels *image.NRGBA) *Correction {
	if len(l) == 0 {
		return nil
	}
	return l.named(fileFor(pixels))
}

func (l List) named(file string) *Correction {
	if at := slices.IndexFunc(l, func(c Correction) bool { return c.File == file }); at >= 0 {
		return &l[at]
	}
	return nil
}

// Read reads the list in a data folder or a backup.
func Read(folder fs.FS) (list List, _ error) {
	data, err := fs.ReadFile(folder, FolderName+"/"+ListName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil; {
		var next Correction
		switch err = decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return list, nil
		case next.Format > format:
			return nil, fmt.Errorf("the list of corrections %w", models.ErrNewerFormat)
		case err == nil && (!validFile.MatchString(next.File) || next.Spoken == ""):
			err = errors.New("a line is not one of Descry's")
		}
		list = append(list, next)
	}
	return nil, fmt.Errorf("the corrections in %s cannot be read: %w", ListName, err)
}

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
func (s Store) change(edit func(List) (List, error)) (err error) {
	if err := os.MkdirAll(s.Dir(), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.Dir() + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	list, err := s.List()
	if err == nil {
		list, err = edit(list)
	}
	var lines bytes.Buffer
	for _, one := range list {
		err = errors.Join(err, json.NewEncoder(&lines).Encode(one))
	}
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(s.Dir(), ListName), &lines)
}
