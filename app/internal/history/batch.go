package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"descry/app/internal/savefile"
	"descry/models"
)

// Batch is a job of several pictures. Those that are done are the entries with its ID.
type Batch struct {
	Format int    `json:"format"`
	ID     int64  `json:"id"`
	Files  []File `json:"files"`
}

func (s *Store) batchPath() string { return filepath.Join(s.dir, "folder.json") }

// Unfinished returns the job that was under way when the program ended. Its ID is zero if there is none.
func (s *Store) Unfinished() (batch Batch, _ error) {
	data, err := os.ReadFile(s.batchPath())
	if errors.Is(err, os.ErrNotExist) {
		return Batch{}, nil
	} else if err != nil {
		return Batch{}, err
	}
	if err = json.Unmarshal(data, &batch); batch.Format > format {
		return Batch{}, fmt.Errorf("the unfinished folder %w", models.ErrNewerFormat)
	} else if err != nil {
		return Batch{}, savefile.SetAside(s.batchPath(), err)
	}
	return batch, nil
}

// Begin stores a job in place of the last.
func (s *Store) Begin(batch Batch) error {
	defer s.lock()()
	if _, err := s.Unfinished(); err != nil || s.frozen {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	batch.Format = format
	return savefile.Write(s.batchPath(), func(file *os.File) error { return json.NewEncoder(file).Encode(batch) })
}

// End forgets a job, if it is the one that is stored.
func (s *Store) End(id int64) error {
	defer s.lock()()
	if stored, err := s.Unfinished(); err != nil || stored.ID != id || id == 0 {
		return err
	}
	return os.Remove(s.batchPath())
}
