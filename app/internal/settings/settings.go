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

	"descry/app/internal/hotkey"
	"descry/models"
	"descry/speech"
)

const (
	fileName = "settings.json"
	format   = 1
)

// Settings is the content of settings.json.
type Settings struct {
	Format int         `json:"format"`
	Model  string      `json:"model"`
	Voice  string      `json:"voice"`
	Rate   speech.Rate `json:"rate"`
	// Keys has only those that the user has changed.
	Keys hotkey.Bindings `json:"keys,omitempty"`
	// CaptureAllowed means that a desktop that asks for permission has given it.
	CaptureAllowed bool `json:"capture_allowed,omitempty"`
}

// Defaults returns what a new user has.
func Defaults() Settings {
	return Settings{Format: format, Model: models.DefaultCaptioner, Voice: models.DefaultVoice, Rate: speech.NormalRate}
}

// Load reads the settings. With an error it returns the defaults.
func Load(folders models.Folders) (Settings, error) {
	path, loaded := filepath.Join(folders.Config, fileName), Defaults()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return loaded, nil
	}
	if err == nil {
		data, err = unicode.UTF8BOM.NewDecoder().Bytes(data)
	}
	if err == nil {
		err = errors.Join(json.Unmarshal(data, &loaded), loaded.Rate.Check())
	}
	if loaded.Format > format {
		err = fmt.Errorf("it %w", models.ErrNewerFormat)
	}
	if err != nil {
		return Defaults(), fmt.Errorf("the settings in %s cannot be used: %w", path, err)
	}
	return loaded, nil
}

// Change alters the stored settings. It leaves alone a file that it cannot read.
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
