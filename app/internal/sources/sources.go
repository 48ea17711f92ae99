// Package sources turns what was dropped or named into a list of pictures.
package sources

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/maruel/natural"

	"descry/captioner/picture"
)

// StandardInput is the path that means it.
const StandardInput = "-"

// MaxDepth is how many folders deep pictures are looked for.
const MaxDepth = 12

// What can be wrong with a source.
var (
	ErrNoPictures = errors.New("no pictures")
	ErrTooDeep    = errors.New("too deep")
	ErrWebAddress = errors.New("a web address")
)

// Source is a picture to open, or a folder that gave none.
type Source struct {
	Path string
	// Fault is why it gave none.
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

// IsWebAddress reports whether a path is really one.
func IsWebAddress(path string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(path), ":")
	return found && slices.Contains([]string{"http", "https", "ftp", "blob", "data"}, scheme)
}

// PathOf turns the address of a file on this machine into its path, and leaves all else as it is.
func PathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return address
	}
	if parsed.Fragment != "" {
		parsed.Path += "#" + parsed.Fragment
	}
	if below := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(below) != "" {
		return filepath.FromSlash(below)
	}
	return filepath.FromSlash(parsed.Path)
}

func pagesOf(path string) []Source {
	pages := make([]Source, picture.Pages(path))
	for i := range pages {
		if pages[i].Path = path; len(pages) > 1 {
			pages[i].Path = picture.PagePath(path, i+1)
		}
	}
	return pages
}

// Expand replaces each file by its pages, and each folder by the pictures below it, in the order that a person
// would count them. Hidden and unrelated files are left out, unless they are named themselves.
func Expand(ctx context.Context, paths []string) (all []Source) {
	for _, path := range paths {
		all = append(all, expand(ctx, PathOf(path))...)
	}
	return all
}

func expand(ctx context.Context, path string) []Source {
	switch info, err := os.Stat(path); {
	case err != nil && IsWebAddress(path):
		return []Source{{path, ErrWebAddress}}
	case err != nil || path == StandardInput:
		return []Source{{Path: path}}
	case !info.IsDir():
		return pagesOf(path)
	}
	if found := new(walk).below(ctx, path, 0); found != nil {
		return found
	}
	return []Source{{path, ErrNoPictures}}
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
			found = append(found, pagesOf(path)...)
		}
	}
	return found
}
