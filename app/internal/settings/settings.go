// Package settings stores what the user has chosen.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"

	"descry/app/internal/savefile"
	"descry/models"
)

const (
	fileName = "settings.json"
	format   = 1
)

// Load reads the settings. With an error it returns the defaults. A damaged file is set aside, and a newer version's is left alone.
func Load(folders models.Folders) (Settings, error) {
	path, loaded := filepath.Join(folders.Config, fileName), Defaults()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return loaded, nil
	} else if err != nil {
		return loaded, fmt.Errorf("the settings cannot be read: %w", err)
	}
	if data, err = unicode.UTF8BOM.NewDecoder().Bytes(data); err == nil {
		err = errors.Join(json.Unmarshal(data, &loaded), loaded.check())
	}
	var version struct{ Format int }
	if _ = json.Unmarshal(data, &version); version.Format > format { // A newer file may not fit our fields.
		return Defaults(), fmt.Errorf("the settings in %s cannot be used: it %w", path, models.ErrNewerFormat)
	}
	if err != nil {
		return Defaults(), savefile.SetAside(path, err)
	}
	return loaded, nil
}

// Change alters the stored settings. It changes nothing if they cannot be read.
func Change(folders models.Folders, change func(*Settings)) (err error) {
	if err := os.MkdirAll(folders.Config, 0o700); err != nil {
		return err
	}
	path := filepath.Join(folders.Config, fileName)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	stored, err := Load(folders)
	if err != nil {
		return err
	}
	change(&stored)
	data, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
