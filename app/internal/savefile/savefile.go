// Package savefile writes files that the user names, so that a failure leaves what was there.
package savefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Check refuses a path that cannot be saved to, before any slow work.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	return nil
}

// Write fills a new file, and then renames it to path.
func Write(path string, fill func(*os.File) error) error {
	if err := Check(path); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".descry-*")
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file), file.Sync(), file.Close()); err == nil {
		err = atomic.ReplaceFile(file.Name(), path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("saving %s: %w", path, err), os.Remove(file.Name()))
	}
	return nil
}

// Folder fills a new folder, and then renames it to path, which must be absent or empty.
func Folder(path string, fill func(dir string) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if entries, err := os.ReadDir(path); len(entries) > 0 || err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s is in use; name a new or empty folder", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), ".descry-*")
	if err != nil {
		return err
	}
	if err = fill(dir); err == nil {
		_ = os.Remove(path) // If it is no longer empty, the rename fails.
		err = os.Rename(dir, path)
	}
	return errors.Join(err, os.RemoveAll(dir))
}
