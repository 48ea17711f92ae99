package sources

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"github.com/maruel/natural"

	"descry/captioner/picture"
)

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
	for _, entry := range inCountingOrder(entries) {
		path := filepath.Join(dir, entry.Name())
		switch info, err := os.Stat(path); {
		case ctx.Err() != nil, hidden(entry):
		case err == nil && info.IsDir():
			found = append(found, w.below(ctx, path, depth+1)...)
		case (err != nil || info.Mode().IsRegular()) && picture.MayBePicture(path):
			found = append(found, pagesOf(path)...)
		}
	}
	return found
}

func inCountingOrder(entries []fs.DirEntry) []fs.DirEntry {
	sort.SliceStable(entries, func(a, b int) bool {
		return natural.Less(strings.ToLower(entries[a].Name()), strings.ToLower(entries[b].Name()))
	})
	return entries
}

func hidden(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") || markedHidden(entry)
}
