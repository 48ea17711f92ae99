// Package sources turns what was dropped or named into a list of pictures.
package sources

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"github.com/maruel/natural"

	"descry/captioner/picture"
)

// StandardInput is the path that means it.
const StandardInput = "-"

// MaxDepth is how many folders deep pictures are looked for.
const MaxDepth = 12

// What can be wrong with a folder.
var (
	ErrNoPictures = errors.New("no pictures")
	ErrTooDeep    = errors.New("too deep")
)

// Source is a picture to open, or a folder that gave none.
type Source struct {
	Path string
	// Fault is why a folder gave none.
	Fault error
}

// Open decodes the picture.
func (s Source) Open(standardInput io.Reader) (*picture.Picture, error) {
	switch {
	case s.Fault != nil:
		return nil, s.Fault
	case s.Path == StandardInput:
		return picture.Read(standardInput)
	}
	return picture.Open(s.Path)
}

// Expand replaces each folder by the pictures below it, in the order that a person
// would count them. Hidden and unrelated files are left out, unless they are named themselves.
func Expand(ctx context.Context, paths []string) (all []Source) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() || path == StandardInput {
			all = append(all, Source{Path: path})
			continue
		}
		found := new(walk).below(ctx, path, 0)
		if len(found) == 0 {
			found = []Source{{path, ErrNoPictures}}
		}
		all = append(all, found...)
	}
	return all
}

type walk struct {
	visited map[string]bool // links can loop
}

func (w *walk) below(ctx context.Context, dir string, depth int) (found []Source) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	entries, readErr := os.ReadDir(dir)
	switch {
	case err != nil || readErr != nil:
		return []Source{{dir, errors.Join(err, readErr)}}
	case w.visited[resolved]:
		return nil
	case depth > MaxDepth:
		return []Source{{dir, ErrTooDeep}}
	case w.visited == nil:
		w.visited = map[string]bool{}
	}
	w.visited[resolved] = true
	sort.SliceStable(entries, func(a, b int) bool {
		return natural.Less(strings.ToLower(entries[a].Name()), strings.ToLower(entries[b].Name()))
	})
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch info, err := os.Stat(path); {
		case ctx.Err() != nil, strings.HasPrefix(entry.Name(), "."):
		case err == nil && info.IsDir():
			found = append(found, w.below(ctx, path, depth+1)...)
		case (err != nil || info.Mode().IsRegular()) && picture.MayBePicture(path):
			found = append(found, Source{Path: path})
		}
	}
	return found
}
