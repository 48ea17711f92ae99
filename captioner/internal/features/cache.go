// Package features gives a frozen encoder's cells for pictures on disk, and
// keeps them, by content, so that each is computed once.
package features

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/natefinch/atomic"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/x448/float16"

	"descry/models"
)

// Cache is a folder for each encoder, with a file for each picture: its cells at half precision, then their CRC-32.
type Cache struct {
	dir string
}

// CacheIn returns the cache in Descry's folders.
func CacheIn(folders models.Folders) Cache { return Cache{filepath.Join(folders.Cache, "features")} }

// Clear deletes all that the cache holds.
func (c Cache) Clear() error { return os.RemoveAll(c.dir) }

// Forget deletes one picture's cells, from every encoder.
func (c Cache) Forget(unwanted Picture) error {
	entries, err := c.entries()
	for _, held := range entries {
		if filepath.Base(held.path) == unwanted.Hash {
			err = errors.Join(err, os.RemoveAll(held.path))
		}
	}
	return err
}

// Size returns the bytes that the cache holds.
func (c Cache) Size() (size int64, err error) {
	entries, err := c.entries()
	for _, held := range entries {
		size += held.size
	}
	return size, err
}

type entry struct {
	path string
	size int64
	used time.Time
}

func (c Cache) entries() (entries []entry, err error) {
	err = filepath.WalkDir(c.dir, func(path string, found fs.DirEntry, err error) error {
		if err == nil && !found.IsDir() {
			var info fs.FileInfo
			if info, err = found.Info(); err == nil {
				entries = append(entries, entry{path, info.Size(), info.ModTime()})
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // another process may clear it at any time
			return nil
		}
		return err
	})
	return entries, err
}

// spareDisk is left free for checkpoints, and for the rest of the machine.
const spareDisk = 2_000_000_000

// makeRoom deletes the longest unused files, but none that is wanted, until
// needed more bytes fit in limit and on the disk. It returns the bytes that do.
func (c Cache) makeRoom(needed, limit int64, wanted map[string]bool) (int64, error) {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return 0, err
	}
	usage, usageErr := disk.Usage(c.dir)
	entries, err := c.entries()
	if err = cmp.Or(usageErr, err); err != nil {
		return 0, err
	}
	for _, held := range entries {
		limit -= held.size
	}
	room := min(limit, int64(usage.Free)-spareDisk)
	slices.SortFunc(entries, func(a, b entry) int { return a.used.Compare(b.used) })
	for _, held := range entries {
		if room < needed && !wanted[held.path] {
			if err := os.RemoveAll(held.path); err != nil {
				return 0, err
			}
			room += held.size
		}
	}
	return max(0, min(room, needed)), nil
}

func fileSize(values int) int64 { return int64(2*values + crc32.Size) }

func pack(cells []float32) []byte {
	packed := make([]byte, 0, fileSize(len(cells)))
	for _, value := range cells {
		packed = binary.LittleEndian.AppendUint16(packed, float16.Fromfloat32(value).Bits())
	}
	return binary.LittleEndian.AppendUint32(packed, crc32.ChecksumIEEE(packed))
}

// unpack reports whether packed was whole.
func unpack(packed []byte, cells []float32) bool {
	end := 2 * len(cells)
	if int64(len(packed)) != fileSize(len(cells)) || crc32.ChecksumIEEE(packed[:end]) != binary.LittleEndian.Uint32(packed[end:]) {
		return false
	}
	for i := range cells {
		cells[i] = float16.Frombits(binary.LittleEndian.Uint16(packed[2*i:])).Float32()
	}
	return true
}

func keep(path string, packed []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(packed))
}
