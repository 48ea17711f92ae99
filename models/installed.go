package models

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

const (
	manifestName   = "manifest.json"
	manifestFormat = 1
)

// manifest is what makes a model installed: its files count for nothing until this is renamed into place.
type manifest struct {
	Format int    `json:"format"`
	Role   Role   `json:"role"`
	Files  []File `json:"files"`
}

// revision names the folder that holds these files, so that new ones never touch the old.
func revision(files []File) string {
	lines := make([]string, len(files))
	for i, file := range files {
		lines[i] = file.SHA256 + " " + file.Name + "\n"
	}
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(lines, "")))
	return hex.EncodeToString(sum[:8])
}

// Installed is a model in a store.
type Installed struct {
	Name  string
	Role  Role
	Files []File

	dir   string
	store *Store
}

// Find looks a model up, in any letter case. It does not read the model's files.
func (s *Store) Find(name string) (*Installed, error) {
	name = strings.ToLower(name)
	if CheckName(name) != nil {
		return nil, &Error{Model: name, Err: ErrNotInstalled}
	}
	data, err := os.ReadFile(filepath.Join(s.modelDir(name), manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &Error{Model: name, Err: ErrNotInstalled}
	} else if err != nil {
		return nil, err
	}
	var stored manifest
	switch err := json.Unmarshal(data, &stored); {
	case stored.Format > manifestFormat:
		return nil, &Error{Model: name, Err: ErrNewerFormat}
	case err != nil, len(stored.Files) == 0:
		return nil, &Error{Model: name, Err: ErrDamaged}
	}
	return &Installed{Name: name, Role: stored.Role, Files: stored.Files, dir: filepath.Join(s.modelDir(name), revision(stored.Files)), store: s}, nil
}

// commit makes files, which are already in their revision's folder, the model of that name.
func (s *Store) commit(name string, role Role, files []File) error {
	if err := writeJSON(filepath.Join(s.modelDir(name), manifestName), manifest{manifestFormat, role, files}); err != nil {
		return err
	}
	return removeOthers(s.modelDir(name), manifestName, revision(files))
}

// Store returns the store that the model was found in.
func (m *Installed) Store() *Store { return m.store }

// Size is the number of bytes in the model's files.
func (m *Installed) Size() int64 { return totalSize(m.Files) }

// Revision changes when, and only when, the model's files do.
func (m *Installed) Revision() string { return revision(m.Files) }

// Pinned reports whether the files are those of the catalogue's model of this name.
func (m *Installed) Pinned() bool {
	listing, listed := Listed(m.Name)
	return listed && revision(listing.Files) == m.Revision()
}

// Has reports whether the model has a file of that name.
func (m *Installed) Has(name string) bool {
	return slices.ContainsFunc(m.Files, func(file File) bool { return file.Name == name })
}

// Paths is Path for several files.
func (m *Installed) Paths(names ...string) (paths []string, err error) {
	paths = make([]string, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		paths[i], err = m.Path(names[i])
	}
	return paths, err
}

// Path returns where a file is, after checking its hash.
func (m *Installed) Path(name string) (string, error) {
	at := slices.IndexFunc(m.Files, func(file File) bool { return file.Name == name })
	if at < 0 {
		return "", fmt.Errorf("the model %s has no %s", m.Name, name)
	}
	path := filepath.Join(m.dir, name)
	switch intact, err := m.Files[at].isAt(path); {
	case err != nil:
		return "", err
	case !intact:
		return "", &Error{Model: m.Name, Err: ErrDamaged}
	}
	return path, nil
}

// Verify checks every file's hash.
func (m *Installed) Verify() error {
	for _, file := range m.Files {
		if _, err := m.Path(file.Name); err != nil {
			return err
		}
	}
	return nil
}

func (f File) isAt(path string) (bool, error) {
	size, sum, err := checksum(path, sha256.New())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && size == f.Size && sum == f.SHA256, err
}

func checksum(path string, digest hash.Hash) (size int64, sum string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, "", err
	}
	size, err = io.Copy(digest, bufio.NewReaderSize(struct{ io.Reader }{file}, 1<<18)) // The file would choose a small buffer.
	return size, hex.EncodeToString(digest.Sum(nil)), errors.Join(err, file.Close())
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
