package models

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Pull downloads a model. It resumes where an earlier call stopped, fetches
// again what is damaged, and makes no connection for a model that is whole.
//
// HF_ENDPOINT names another hub, and HF_HUB_DOWNLOAD_TIMEOUT the seconds of silence to put up with.
func (s *Store) Pull(ctx context.Context, listing Listing) error {
	return s.locked(ctx, listing.Name, func() error {
		installed, err := s.Find(listing.Name)
		if err == nil {
			err = installed.Verify()
		}
		if !errors.Is(err, ErrNotInstalled) && !errors.Is(err, ErrDamaged) {
			return err
		}

		dir := filepath.Join(s.modelDir(listing.Name), revision(listing.Files))
		wanted, held, err := missingFrom(dir, listing.Files)
		if err != nil {
			return err
		}
		if err := MakeRoom(dir, totalSize(wanted)-held); err != nil {
			return err
		}
		done, hub := listing.Size()-totalSize(wanted), hubFromEnvironment()
		for _, file := range wanted {
			err := hub.download(ctx, listing.Folder, file, filepath.Join(dir, file.Name), func(received int64) {
				s.report(Progress{Model: listing.Name, Stage: Downloading, Done: done + received, Total: listing.Size()})
			})
			if err != nil {
				return &DownloadError{Model: listing.Name, Err: err}
			}
			done += file.Size
		}
		return s.commit(listing.Name, listing.Role, listing.Files)
	})
}

// missingFrom deletes damaged files. It returns the files to fetch, and how many of their bytes are already held.
func missingFrom(dir string, files []File) (wanted []File, held int64, err error) {
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		intact, err := file.isAt(path)
		if err == nil && !intact {
			wanted, err = append(wanted, file), os.RemoveAll(path)
		}
		if err != nil {
			return nil, 0, err
		}
		if partial, err := os.Stat(path + partialSuffix); err == nil && !intact {
			held += partial.Size()
		}
	}
	return wanted, held, nil
}

// DownloadError means that a download stopped. What arrived is kept for the next try.
type DownloadError struct {
	Model string
	Err   error
}

func (e *DownloadError) Error() string { return "downloading " + e.Model + ": " + e.Err.Error() }

func (e *DownloadError) Unwrap() error { return e.Err }
