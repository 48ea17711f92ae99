package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

// Import is a model to copy into the store.
type Import struct {
	Name string
	Role Role
	// Files gives the path to copy from, for each name that a file will have.
	Files map[string]string
	// Replace allows it to take the place of a different model of the same name.
	Replace bool
}

// Import copies files into the store and records their hashes. A model that it
// replaces stays whole until the new one is.
func (s *Store) Import(ctx context.Context, model Import) error {
	names := slices.Sorted(maps.Keys(model.Files))
	files := make([]File, len(names))
	for i, name := range names {
		if name != filepath.Base(name) {
			return fmt.Errorf("%q is not a file's name", name)
		}
		size, sum, err := checksum(model.Files[name], sha256.New())
		if err != nil {
			return err
		}
		files[i] = File{Name: name, Size: size, SHA256: sum}
	}
	return s.locked(ctx, model.Name, func() error {
		switch old, err := s.Find(model.Name); {
		case errors.Is(err, ErrNotInstalled):
		case err != nil && !errors.Is(err, ErrDamaged):
			return err
		case !model.Replace && (old == nil || old.Revision() != revision(files)):
			return &Error{Model: model.Name, Err: ErrExists}
		}

		dir := filepath.Join(s.modelDir(model.Name), revision(files))
		if err := MakeRoom(dir, totalSize(files)); err != nil {
			return err
		}
		for _, file := range files {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := copyFile(model.Files[file.Name], filepath.Join(dir, file.Name)); err != nil {
				return err
			}
		}
		// A file may have changed since it was hashed, and a killed import leaves half a copy.
		copied := Installed{Name: model.Name, Files: files, dir: dir}
		if err := errors.Join(copied.Verify(), removeOthers(dir, names...)); err != nil {
			return err
		}
		return s.commit(model.Name, model.Role, files)
	})
}

// CopyTo copies the model's files into a folder, from which they can be imported.
func (m *Installed) CopyTo(dir string) error {
	for _, file := range m.Files {
		path, err := m.Path(file.Name)
		if err == nil {
			err = copyFile(path, filepath.Join(dir, file.Name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	return errors.Join(atomic.WriteFile(to, source), source.Close())
}
