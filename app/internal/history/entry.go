package history

import (
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

// Entry is one result.
type Entry struct {
	Time time.Time `json:"time"`
	// Name is a file's, or what was captured.
	Name string `json:"name"`
	File File   `json:"file,omitempty"`
	// Taken is by the camera's clock.
	Taken time.Time `json:"taken,omitzero"`
	Text  string    `json:"text"`
	// Batch is the ID of the folder's job that made it.
	Batch int64 `json:"batch,omitempty"`

	stored bool
	folded string
}

// File is a path that is stored as a file address, since a name need not be valid text.
type File string

// MarshalText implements encoding.TextMarshaler.
func (f File) MarshalText() ([]byte, error) {
	return []byte((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(string(f)), "/")}).String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *File) UnmarshalText(text []byte) error {
	address, err := url.Parse(string(text))
	if err != nil {
		return err
	}
	if *f = File(filepath.FromSlash(address.Path)); len(*f) > 1 && filepath.VolumeName(string(*f)[1:]) != "" {
		*f = (*f)[1:]
	}
	return nil
}
