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
	"regexp"
	"slices"
	"time"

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
