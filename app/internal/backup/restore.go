package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"descry/app/internal/corrections"
	"descry/captioner"
	"descry/captioner/things"
	"descry/models"
)

// The limits on what a backup unpacks to. Its lists are read into memory, and are far smaller than its weights.
const (
	mostBytes     = 100_000_000_000
	mostListBytes = 100_000_000
)

// Restore adds a backup to what is stored, and loses nothing that is. It changes nothing unless the whole file can be read.
func Restore(ctx context.Context, store *models.Store, file string) (restored Contents, err error) {
	if err := os.MkdirAll(store.Folders().Cache, 0o700); err != nil {
		return restored, err
	}
	dir, err := os.MkdirTemp(store.Folders().Cache, "restoring")
	if err != nil {
		return restored, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	book, imports, err := unpack(file, dir)
	if _, full := errors.AsType[*models.SpaceError](err); full {
		return restored, err
	} else if err != nil {
		return restored, fmt.Errorf("%s cannot be restored: %w", filepath.Base(file), err)
	}
	if restored.Corrections, err = corrections.In(store.Folders()).Merge(os.DirFS(dir)); err != nil {
		return restored, err
	}
	err = things.Change(store.Folders(), func(own *things.Book) error { return restored.addThings(own, book) })
	for i := 0; i < len(imports) && err == nil; i++ {
		err = restored.addModel(ctx, store, imports[i])
	}
	return restored, err
}

var errNotABackup = errors.New("it is not a backup of Descry's, or it is cut off")

// unpack copies a backup into an empty folder, and checks all of it.
func unpack(file, dir string) (*things.Book, []models.Import, error) {
	if info, err := os.Stat(file); err != nil {
		return nil, nil, err
	} else if !info.Mode().IsRegular() {
		return nil, nil, errNotABackup
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, nil, errNotABackup
	}
	defer func() { _ = archive.Close() }() // It was only read.
	listed, err := check(&archive.Reader, dir)
	if err == nil {
		err = os.CopyFS(dir, archive)
	}
	if err != nil {
		return nil, nil, err
	}
	book, err := things.Read(os.DirFS(dir))
	list, listErr := corrections.Read(os.DirFS(dir))
	for _, one := range list {
		_, missing := fs.Stat(archive, corrections.FolderName+"/"+one.File)
		err = errors.Join(err, missing)
	}
	var imports []models.Import
	for _, name := range listed.Models {
		if _, kept := models.Listed(name); kept || models.CheckName(name) != nil {
			return nil, nil, fmt.Errorf("%q cannot be the name of a trained model", name)
		}
		found, fault := captioner.Recognise(filepath.Join(dir, modelsFolder, name))
		found.Name = name
		imports, err = append(imports, found), errors.Join(err, fault)
	}
	return book, imports, errors.Join(err, listErr)
}

// check refuses an archive that has anything but ordinary files within itself, or that would not fit. The reader holds each to its stated size.
func check(archive *zip.Reader, dir string) (listed index, _ error) {
	var size uint64
	for _, entry := range archive.File {
		if name := strings.TrimSuffix(entry.Name, "/"); !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || entry.Mode().Type()&^fs.ModeDir != 0 {
			return listed, fmt.Errorf("it has %q, which is a link or would be written outside the store", entry.Name)
		}
		if size += min(entry.UncompressedSize64, mostBytes+1); size > mostBytes || entry.UncompressedSize64 > mostListBytes && !strings.HasSuffix(entry.Name, ".safetensors") {
			return listed, fmt.Errorf("it is past the limit of %d gigabytes, or of %d megabytes for a file that is not weights", mostBytes/1_000_000_000, mostListBytes/1_000_000)
		}
	}
	data, err := fs.ReadFile(archive, indexName)
	if err == nil {
		err = json.Unmarshal(data, &listed)
	}
	if listed.Format > format {
		return listed, fmt.Errorf("it %w", models.ErrNewerFormat)
	} else if err != nil || listed.Format < 1 {
		return listed, errNotABackup
	}
	return listed, models.MakeRoom(dir, 2*int64(size))
}

// alias gives a name itself, and then others in turn.
func alias(name string, try int) string {
	if try == 1 {
		return name
	}
	return fmt.Sprint(strings.TrimRight(string([]rune(name)[:min(50, len([]rune(name)))]), " ._-"), " ", try)
}

// addThings takes two with a photo in common to be the same, even after a rename, and gives that the photos of both.
func (c *Contents) addThings(own, saved *things.Book) error {
	for _, thing := range saved.Things {
		at := slices.IndexFunc(own.Things, func(other things.Thing) bool {
			return slices.ContainsFunc(thing.Photos, func(photo things.Vector) bool { return slices.Contains(other.Photos, photo) })
		})
		if at >= 0 {
			own.Things[at].Photos, own.Things[at].Others = union(own.Things[at].Photos, thing.Photos), union(own.Things[at].Others, thing.Others)
			continue
		}
		name, err := thing.Name, things.ErrTaken
		for try := 1; errors.Is(err, things.ErrTaken); try++ {
			thing.Name = alias(name, try)
			err = own.Add(thing)
		}
		if err != nil {
			return err
		}
		if c.Things++; thing.Name != name {
			c.Renamed = append(c.Renamed, thing.Name)
		}
	}
	return nil
}

func union(some, more []things.Vector) []things.Vector {
	return slices.Concat(some, slices.DeleteFunc(more, func(v things.Vector) bool { return slices.Contains(some, v) }))
}

func (c *Contents) addModel(ctx context.Context, store *models.Store, model models.Import) error {
	for name, try := model.Name, 1; ; try++ {
		model.Name = alias(name, try)
		_, absent := store.Find(model.Name)
		switch err := store.Import(ctx, model); {
		case errors.Is(err, models.ErrExists):
		case err != nil || absent == nil:
			return err
		default:
			if c.Models++; try > 1 {
				c.Renamed = append(c.Renamed, model.Name)
			}
			return nil
		}
	}
}
