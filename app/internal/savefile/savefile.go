// Package savefile writes files that the user names, so that a failure leaves what was there.
package savefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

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

// SetAside renames a damaged file, so that it is never overwritten. It returns an error that says so, and why.
func SetAside(path string, damage error) error {
	aside := fmt.Sprintf("%s.damaged-%s", path, time.Now().Format("20060102-150405.000000"))
	if err := os.Rename(path, aside); err != nil {
		return fmt.Errorf("the file %s is damaged, and cannot be set aside: %w", path, err)
	}
	return &AsideError{aside, damage}
}

// AsideError says where a damaged file now is.
type AsideError struct {
	Path   string
	Damage error
}

func (e *AsideError) Error() string {
	return fmt.Sprintf("a damaged file was set aside as %s: %v", e.Path, e.Damage)
}

// Fresh writes a file in a folder under a name that is not in use, and returns its path.
func Fresh(dir, stem, extension string, fill func(*os.File) error) (string, error) {
	path := filepath.Join(dir, stem+extension)
	for number := 2; ; number++ {
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, os.ErrExist) {
			path = filepath.Join(dir, fmt.Sprintf("%s %d%s", stem, number, extension))
			continue
		} else if err != nil {
			return "", err
		}
		if err = errors.Join(claim.Close(), Write(path, fill)); err != nil {
			err = errors.Join(err, os.Remove(path))
		}
		return path, err
	}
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
