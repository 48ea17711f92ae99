package models

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("the error is %v, want %v", got, want)
	}
}

func newStore(t *testing.T) *Store {
	t.Helper()
	return NewStore(FoldersIn(t.TempDir()))
}

func importText(t *testing.T, store *Store, name, text string, replace bool) error {
	t.Helper()
	path := filepath.Join(t.TempDir(), "weights")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return store.Import(t.Context(), Import{Name: name, Role: Captioner, Files: map[string]string{"weights": path}, Replace: replace})
}

// weights returns the model's one file and what it holds.
func weights(t *testing.T, store *Store, name string) (path, text string) {
	t.Helper()
	installed, err := store.Find(name)
	must(t, err)
	path, err = installed.Path("weights")
	must(t, err)
	data, err := os.ReadFile(path)
	must(t, err)
	return path, string(data)
}

func TestAModelIsReplacedOnlyWhenAsked(t *testing.T) {
	store := newStore(t)
	must(t, importText(t, store, "My Dogs", "first", false))
	wantError(t, importText(t, store, "my dogs", "second", false), ErrExists)
	if _, text := weights(t, store, "MY DOGS"); text != "first" {
		t.Errorf("it holds %q", text)
	}
	must(t, importText(t, store, "my dogs", "second", true))
	names, err := store.List()
	if _, text := weights(t, store, "my dogs"); text != "second" || !slices.Equal(names, []string{"my dogs"}) {
		t.Errorf("it holds %q, and the store has %v, %v", text, names, err)
	}
	must(t, store.Remove(t.Context(), "My Dogs"))
	wantError(t, store.Remove(t.Context(), "My Dogs"), ErrNotInstalled)
}

func TestNamesCannotLeaveTheStore(t *testing.T) {
	store := newStore(t)
	must(t, importText(t, store, "kept", "text", false))
	for _, name := range []string{"", ".", "..", "../models", "a/b", `a\b`, "-x", "a\n"} {
		if importText(t, store, name, "text", true) == nil || store.Remove(t.Context(), name) == nil {
			t.Errorf("%q was taken for a name", name)
		}
	}
	weights(t, store, "kept")
}

func TestFormatOneOpensAndALaterOneIsLeftAlone(t *testing.T) {
	const file = `"role": "voice", "files": [{"name": "weights", "size": 3, "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}]}`
	store := newStore(t)
	dir := filepath.Join(store.Folders().Data, "models", "old")
	must(t, os.MkdirAll(filepath.Join(dir, "3618eb01287d7537"), 0o700), os.WriteFile(filepath.Join(dir, "3618eb01287d7537", "weights"), []byte("abc"), 0o600),
		os.WriteFile(filepath.Join(dir, "manifest.json"), []byte(`{"format": 1, `+file), 0o600))
	if _, text := weights(t, store, "old"); text != "abc" {
		t.Errorf("it holds %q", text)
	}
	must(t, os.WriteFile(filepath.Join(dir, "manifest.json"), []byte(`{"format": 2, `+file), 0o600))
	wantError(t, importText(t, store, "old", "new", true), ErrNewerFormat)
}

func TestDerivedFilesAreMadeOnceAndAgainWhenTheyCannotBeTrusted(t *testing.T) {
	store := newStore(t)
	must(t, importText(t, store, "model", "text", false))
	source, err := store.Find("model")
	must(t, err)
	key := Key{Source: source, Target: "cpu", Version: 1}
	var builds atomic.Int64
	derive := func(size int64, fault error) (string, error) {
		return NewStore(store.Folders()).Derive(t.Context(), key, size, func(dir string) error {
			builds.Add(1)
			return errors.Join(os.WriteFile(filepath.Join(dir, "graph"), []byte("whole"), 0o600), fault)
		})
	}
	expect := func(after string, want int64) string {
		t.Helper()
		dir, err := derive(1, nil)
		data, readErr := os.ReadFile(filepath.Join(dir, "graph"))
		if must(t, err, readErr); builds.Swap(0) != want || string(data) != "whole" {
			t.Errorf("after %s: want %d builds, and the file holds %q", after, want, data)
		}
		return dir
	}

	if _, err := derive(math.MaxInt64, nil); !errors.As(err, new(*SpaceError)) || builds.Load() != 0 {
		t.Errorf("with no room: %v", err)
	}
	_, err = derive(1, syscall.ENOSPC)
	wantError(t, err, syscall.ENOSPC)
	dir := expect("a full disk", 2)
	expect("nothing", 0)
	must(t, os.WriteFile(filepath.Join(dir, "graph"), []byte("whale"), 0o600))
	expect("damage", 1)
	must(t, os.Rename(dir, dir+partialSuffix))
	expect("a kill", 1)

	key.Version++
	var others sync.WaitGroup
	for range 4 {
		others.Go(func() {
			if _, err := derive(1, nil); err != nil {
				t.Error(err)
			}
		})
	}
	others.Wait()
	expect("a new builder, with five callers", 1)

	must(t, importText(t, store, "model", "other text", true))
	key.Source, err = store.Find("model")
	must(t, err)
	expect("new weights", 1)
}
