package models

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Key names files that can be made again from a model.
type Key struct {
	Source *Installed
	// Target is what the files are for. It is used as a folder's name.
	Target string
	// Version is the builder's. Files from any other version are made again.
	Version int
}

const receiptName = "receipt.json"

// receipt is written last, and vouches for a derived folder.
type receipt struct {
	Stamp string `json:"stamp"`
	// Checksums are CRC-32, which is quick enough to check at every start.
	Checksums map[string]string `json:"checksums"`
}

// Derive returns a folder of files made from a model. If it is absent, out of
// date or damaged, build fills it, in one process at a time, with about size bytes.
func (s *Store) Derive(ctx context.Context, key Key, size int64, build func(dir string) error) (string, error) {
	dir := filepath.Join(s.derivedDir(key.Source.Name), key.Target)
	stamp := fmt.Sprint(key.Source.Revision(), "-", key.Version)
	if vouchedFor(dir, stamp) {
		return dir, nil
	}
	return dir, s.locked(ctx, key.Source.Name, func() error {
		if vouchedFor(dir, stamp) {
			return nil
		}
		partial := dir + partialSuffix
		if err := errors.Join(os.RemoveAll(dir), os.RemoveAll(partial)); err != nil {
			return err
		}
		err := MakeRoom(partial, size)
		if err == nil {
			s.report(Progress{Model: key.Source.Name, Stage: Preparing})
			err = build(partial)
		}
		if err == nil {
			err = vouchFor(partial, stamp)
		}
		if err != nil {
			return errors.Join(err, os.RemoveAll(partial))
		}
		return os.Rename(partial, dir)
	})
}

func vouchFor(dir, stamp string) error {
	sums, err := checksums(dir)
	if err != nil {
		return err
	}
	return writeJSON(filepath.Join(dir, receiptName), receipt{stamp, sums})
}

func vouchedFor(dir, stamp string) bool {
	var stored receipt
	data, err := os.ReadFile(filepath.Join(dir, receiptName))
	if err != nil || json.Unmarshal(data, &stored) != nil || stored.Stamp != stamp {
		return false
	}
	sums, err := checksums(dir)
	return err == nil && maps.Equal(sums, stored.Checksums)
}

func checksums(dir string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == receiptName })
	each, sums := make([]string, len(entries)), map[string]string{}
	var summing errgroup.Group
	for i, entry := range entries {
		summing.Go(func() (err error) {
			_, each[i], err = checksum(filepath.Join(dir, entry.Name()), crc32.NewIEEE())
			return err
		})
	}
	err = errors.Join(err, summing.Wait())
	for i, entry := range entries {
		sums[entry.Name()] = each[i]
	}
	return sums, err
}
