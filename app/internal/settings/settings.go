// Package settings stores what the user has chosen.
package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"descry/app/internal/savefile"
	"descry/models"
	"descry/models/lockfile"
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
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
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
func Change(folders models.Folders, change func(*Settings)) error {
	return lockfile.Replace(filepath.Join(folders.Config, fileName), func() ([]byte, error) {
		stored, err := Load(folders)
		if err != nil {
			return nil, err
		}
		change(&stored)
		return json.MarshalIndent(stored, "", "  ")
	})
}
