// Package sources turns what was dropped or named into a list of pictures.
package sources

import (
	"context"
	"errors"
	"io"
	"os"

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
		for _, match := range matches(PathOf(path)) {
			all = append(all, expand(ctx, match)...)
		}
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
