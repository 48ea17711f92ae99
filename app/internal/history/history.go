// Package history keeps past results, and an unfinished folder.
package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"descry/app/internal/savefile"
	"descry/models"
)

const format = 1

// header is the file's first line. Each other line is an entry.
type header struct {
	Format int `json:"format"`
}

// Store is the history. It is safe for concurrent use, within the one running copy.
type Store struct {
	dir string

	mutex  sync.Mutex
	opened bool
	// entries has the oldest first. An entry is never changed once it is here.
	entries []*Entry
	// frozen means that the file must be left alone, and results stay in memory.
	frozen bool
	fault  error
}

// New reads nothing until it is used.
func New(folders models.Folders) *Store { return &Store{dir: folders.Data} }

func (s *Store) path() string { return filepath.Join(s.dir, "history.jsonl") }

// lock opens the store if need be, and returns the function that unlocks it.
func (s *Store) lock() func() {
	if s.mutex.Lock(); !s.opened {
		s.opened, s.fault = true, s.read()
	}
	return s.mutex.Unlock
}

// Open returns what the user should be told of the file. The store can be used whatever that is.
func (s *Store) Open() error {
	defer s.lock()()
	return s.fault
}

func (s *Store) read() (damage error) {
	data, err := os.ReadFile(s.path())
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if s.frozen = err != nil; s.frozen {
		return fmt.Errorf("the history cannot be read: %w", err)
	}
	var version header
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	if damage = json.Unmarshal(first, &version); version.Format > format {
		s.frozen = true
		return fmt.Errorf("the history %w, so new results will not be kept", models.ErrNewerFormat)
	} else if damage == nil && version.Format != format {
		damage = errors.New("it has no format")
	}
	for line := range bytes.Lines(rest) {
		entry := &Entry{stored: true}
		// A last line with no end was cut off by a kill, and so was never saved.
		if err := json.Unmarshal(line, entry); err == nil {
			s.keep(entry)
		} else if bytes.HasSuffix(line, []byte("\n")) && len(bytes.TrimSpace(line)) > 0 {
			damage = err
		}
	}
	if damage != nil {
		damage = savefile.SetAside(s.path(), damage)
		if _, moved := errors.AsType[*savefile.AsideError](damage); !moved {
			s.frozen = true
		}
	}
	if damage != nil || !bytes.HasSuffix(data, []byte("\n")) {
		return errors.Join(damage, s.rewrite(s.entries))
	}
	return nil
}

func (s *Store) keep(entry *Entry) {
	entry.folded = strings.ToLower(entry.Name + " " + entry.Text)
	s.entries = append(s.entries, entry)
}

func (s *Store) rewrite(entries []*Entry) error {
	if s.frozen {
		return nil
	}
	var all bytes.Buffer
	encoder := json.NewEncoder(&all)
	err := errors.Join(os.MkdirAll(s.dir, 0o700), encoder.Encode(header{format}))
	for _, entry := range entries {
		if entry.stored && err == nil {
			err = encoder.Encode(entry)
		}
	}
	if err != nil {
		return err
	}
	return savefile.Write(s.path(), func(file *os.File) error {
		_, err := all.WriteTo(file)
		return err
	})
}

// Add keeps an entry, on disk if store is true, and otherwise only until the program ends.
func (s *Store) Add(entry Entry, store bool) error {
	defer s.lock()()
	entry.stored = store && !s.frozen
	if s.keep(&entry); !entry.stored {
		return nil
	}
	info, err := os.Stat(s.path())
	if err != nil {
		return s.rewrite(s.entries)
	}
	file, err := os.OpenFile(s.path(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err = json.NewEncoder(file).Encode(entry); err != nil {
		err = errors.Join(err, file.Truncate(info.Size())) // Half a line would spoil the next.
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// Search returns the entries that have every word, in any letter case, the newest first.
func (s *Store) Search(words string) (found []*Entry) {
	defer s.lock()()
	wanted := strings.Fields(strings.ToLower(words))
	for _, entry := range slices.Backward(s.entries) {
		if !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(entry.folded, word) }) {
			found = append(found, entry)
		}
	}
	return found
}

// Of returns the entries of a folder's job, in order.
func (s *Store) Of(batch int64) (found []*Entry) {
	defer s.lock()()
	for _, entry := range s.entries {
		if entry.Batch == batch && batch != 0 {
			found = append(found, entry)
		}
	}
	return found
}

// Delete removes the entries that are unwanted.
func (s *Store) Delete(unwanted func(*Entry) bool) error {
	defer s.lock()()
	kept := slices.DeleteFunc(slices.Clone(s.entries), unwanted)
	if err := s.rewrite(kept); err != nil {
		return err
	}
	s.entries = kept
	return nil
}
