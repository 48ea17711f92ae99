// Package models keeps models on disk: a catalogue pinned by hash, downloads,
// imports, and files derived from them. It knows files, and not what is in them.
//
// Any number of processes may share a store. A kill or a full disk at any
// moment leaves each model either whole or absent.
package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"
	"github.com/shirou/gopsutil/v4/disk"
)

// Folders is where Descry stores things.
type Folders struct {
	// Config holds settings, Data what cannot be made again, and Cache what can.
	Config, Data, Cache string
}

// FoldersIn keeps everything under one folder.
func FoldersIn(home string) Folders {
	return Folders{Config: home, Data: home, Cache: filepath.Join(home, "cache")}
}

// UserFolders returns the platform's folders, or those in DESCRY_HOME if that is set.
func UserFolders() Folders {
	if home := os.Getenv("DESCRY_HOME"); home != "" {
		return FoldersIn(home)
	}
	const name = "descry"
	return Folders{filepath.Join(xdg.ConfigHome, name), filepath.Join(xdg.DataHome, name), filepath.Join(xdg.CacheHome, name)}
}

// Stage is a slow piece of the store's work.
type Stage int

// The stages.
const (
	// Downloading is the only stage that counts bytes.
	Downloading Stage = iota
	// Preparing means that files are being derived.
	Preparing
	// Waiting means that another process is changing the same model.
	Waiting
)

// Progress tells what the store is doing.
type Progress struct {
	Model       string
	Stage       Stage
	Done, Total int64
}

// Store is a folder of models.
type Store struct {
	// Report, if set before use, is told of slow work. It is called often.
	Report func(Progress)

	folders Folders
}

// NewStore returns the store in the given folders. They are made when first needed.
func NewStore(folders Folders) *Store { return &Store{folders: folders} }

// Folders returns where the store keeps things.
func (s *Store) Folders() Folders { return s.folders }

// Names are also folder names, on every platform.
var validName = regexp.MustCompile(`^[\pL\pN]([\pL\pM\pN _.-]{0,58}[\pL\pM\pN])?$`)

// CheckName returns an error for a name that no model can have.
func CheckName(name string) error {
	if validName.MatchString(name) && !filepath.IsLocal(name) {
		return fmt.Errorf("%q cannot name a model, since Windows keeps that name for a device", name)
	}
	if !validName.MatchString(name) {
		return fmt.Errorf("%q cannot name a model: use up to 60 letters and digits, with spaces, dots or hyphens between them", name)
	}
	return nil
}

func (s *Store) modelDir(name string) string {
	return filepath.Join(s.folders.Data, "models", strings.ToLower(name))
}

func (s *Store) derivedDir(name string) string {
	return filepath.Join(s.folders.Cache, "derived", strings.ToLower(name))
}

// List returns the names of the installed models, in order.
func (s *Store) List() ([]string, error) {
	entries, err := os.ReadDir(s.modelDir(""))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if _, err := s.Find(entry.Name()); !entry.Type().IsRegular() && !errors.Is(err, ErrNotInstalled) {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Remove deletes a model, what was derived from it, and any unfinished download of it.
func (s *Store) Remove(ctx context.Context, name string) error {
	return s.locked(ctx, name, func() error {
		if _, err := os.Stat(s.modelDir(name)); errors.Is(err, fs.ErrNotExist) {
			return &Error{Model: name, Err: ErrNotInstalled}
		}
		// The manifest goes first, so that half a removal is a whole one.
		if err := os.RemoveAll(filepath.Join(s.modelDir(name), manifestName)); err != nil {
			return err
		}
		return errors.Join(os.RemoveAll(s.derivedDir(name)), os.RemoveAll(s.modelDir(name)))
	})
}

// locked runs change while no other process changes this model.
func (s *Store) locked(ctx context.Context, name string, change func() error) error {
	if err := CheckName(name); err != nil {
		return err
	}
	locks := filepath.Join(s.folders.Data, "locks")
	if err := os.MkdirAll(locks, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(locks, strings.ToLower(name)))
	held, err := lock.TryLock()
	if err == nil && !held {
		s.report(Progress{Model: name, Stage: Waiting})
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return err
	}
	return errors.Join(change(), lock.Unlock())
}

func (s *Store) report(progress Progress) {
	if s.Report != nil {
		s.Report(progress)
	}
}

// MakeRoom makes a folder, and returns a *SpaceError unless its disk has that many bytes free.
func MakeRoom(dir string, needed int64) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	usage, err := disk.Usage(dir)
	if err != nil {
		return fmt.Errorf("finding the free space in %s: %w", dir, err)
	}
	if needed > 0 && usage.Free < uint64(needed) {
		return &SpaceError{Dir: dir, Needed: needed, Free: int64(usage.Free)}
	}
	return nil
}

// removeOthers deletes all that a folder holds but the named entries.
func removeOthers(dir string, keep ...string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !slices.Contains(keep, entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
