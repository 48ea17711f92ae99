// Package lockfile changes a file that several processes share.
//
// It is shared by Descry's own packages, and is not public API.
package lockfile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// Replace calls content while no other process can, and renames what it returns into place. If that fails, the file stays as it was.
func Replace(path string, content func() ([]byte, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	data, err := content()
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(data))
	}
	return errors.Join(err, lock.Unlock())
}
