// Package backup puts all that a user has taught, corrected and trained into one zip file, and takes it out again.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"descry/app/internal/corrections"
	"descry/captioner"
	"descry/captioner/things"
	"descry/models"
)

const (
	indexName    = "backup.json"
	modelsFolder = "models"
	format       = 1
)

type index struct {
	Format int      `json:"format"`
	Models []string `json:"models"`
}

// Contents counts what was saved or restored.
type Contents struct {
	Things, Corrections, Models int
	// Renamed has the new name of each thing or model whose own was taken by another.
	Renamed []string
}

// ErrNothing means that a backup would be empty.
var ErrNothing = errors.New("nothing has been taught, corrected or trained yet")

// Write writes a backup. Models that can be downloaded are left out.
func Write(ctx context.Context, store *models.Store, to io.Writer) (Contents, error) {
	fixes := corrections.In(store.Folders())
	book, bookErr := things.Load(store.Folders())
	list, listErr := fixes.List()
	own, files, err := trainedModels(store)
	if err := errors.Join(bookErr, listErr, err); err != nil {
		return Contents{}, err
	}
	if len(book.Things)+len(list)+len(own) == 0 {
		return Contents{}, ErrNothing
	}
	archive := zip.NewWriter(to)
	var lines []any
	for _, one := range list {
		lines, files[path.Join(corrections.FolderName, one.File)] = append(lines, one), filepath.Join(fixes.Dir(), one.File)
	}
	err = errors.Join(addJSON(archive, indexName, index{format, own}), addJSON(archive, things.FileName, book),
		addJSON(archive, path.Join(corrections.FolderName, corrections.ListName), lines...))
	for name, source := range files {
		if err = errors.Join(err, ctx.Err()); err == nil {
			err = addFile(archive, name, source)
		}
	}
	return Contents{Things: len(book.Things), Corrections: len(list), Models: len(own)}, errors.Join(err, archive.Close())
}

// trainedModels returns their names, and where each of their files is, by its name in a backup.
func trainedModels(store *models.Store) (own []string, files map[string]string, _ error) {
	names, err := store.List()
	if err != nil {
		return nil, nil, err
	}
	files = map[string]string{}
	for _, name := range names {
		installed, err := store.Find(name)
		if _, listed := models.Listed(name); listed || err == nil && !captioner.Trained(installed) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		own = append(own, name)
		for _, file := range installed.Files {
			if files[path.Join(modelsFolder, name, file.Name)], err = installed.Path(file.Name); err != nil {
				return nil, nil, err
			}
		}
	}
	return own, files, nil
}

func addJSON(archive *zip.Writer, name string, values ...any) error {
	entry, err := archive.Create(name)
	for i := 0; i < len(values) && err == nil; i++ {
		err = json.NewEncoder(entry).Encode(values[i])
	}
	return err
}

// addFile does not compress, which gains little on weights and JPEGs.
func addFile(archive *zip.Writer, name, source string) error {
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name})
	if err != nil {
		return err
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	_, err = io.Copy(entry, file)
	return errors.Join(err, file.Close())
}
