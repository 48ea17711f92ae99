package dataset

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The limits on a data set's folder.
const (
	MaxDepth = 6
	MaxFiles = 2_000_000
)

// What can be wrong with one entry.
var (
	ErrMissing      = errors.New("the picture is missing")
	ErrAmbiguous    = errors.New("several pictures have that name; give its folder too")
	ErrEmptyCaption = errors.New("a caption is empty")
	ErrNoCaption    = errors.New("it has no caption file beside it")
)

// folder knows the files below a root.
type folder struct {
	root    string
	files   []string
	folders map[string]bool     // by folded name
	byName  map[string][]string // under the folded name, and for a picture also without its extension
}

// fold makes names equal that Windows and macOS take to be the same.
func fold(name string) string {
	return strings.ToLower(norm.NFC.String(strings.ReplaceAll(name, `\`, "/")))
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

func namesPicture(name string) bool {
	return slices.Contains(strings.Fields(".jpg .jpeg .jfif .png .gif .webp .bmp .tif .tiff .heic .heif .avif"), extension(name))
}

func scan(root string) (*folder, error) {
	f := &folder{root: root, folders: map[string]bool{}, byName: map[string][]string{}}
	return f, f.add(root, nil)
}

// add follows links, as data sets are often linked together, but not into a folder that it is already in.
func (f *folder) add(dir string, above []os.FileInfo) error {
	info, err := os.Stat(dir)
	if err != nil || len(above) > MaxDepth || slices.ContainsFunc(above, func(a os.FileInfo) bool { return os.SameFile(a, info) }) {
		return err
	}
	f.folders[fold(filepath.Base(dir))] = true
	entries, err := os.ReadDir(dir)
	if err != nil && len(above) == 0 { // an unreadable subfolder shows as missing pictures
		return err
	}
	for _, entry := range entries {
		name, file := fold(entry.Name()), filepath.Join(dir, entry.Name())
		switch target, err := os.Stat(file); {
		case err != nil, strings.HasPrefix(name, "."), strings.HasPrefix(name, "~$"), name == "__macosx":
		case target.IsDir():
			if err := f.add(file, append(above, info)); err != nil {
				return err
			}
		case len(f.files) == MaxFiles:
			return fmt.Errorf("%s holds more than %d files", f.root, MaxFiles)
		case target.Mode().IsRegular():
			f.files, f.byName[name] = append(f.files, file), append(f.byName[name], file)
			if namesPicture(name) {
				f.byName[stem(name)] = append(f.byName[stem(name)], file)
			}
		}
	}
	return nil
}

// find returns the picture that a file in dir means by name: the one at that
// path, or else the one whose path ends most like it.
func (f *folder) find(dir, name string) (string, error) {
	exact := filepath.FromSlash(name)
	if !filepath.IsAbs(exact) {
		exact = filepath.Join(dir, exact)
	}
	if info, err := os.Stat(exact); err == nil && info.Mode().IsRegular() {
		return exact, nil
	}
	name = path.Clean(fold(name))
	matches := f.byName[path.Base(name)]
	if len(matches) == 0 {
		return "", ErrMissing
	}
	// A namesake in a sibling folder is another picture: dogs/1.jpg is never cats/1.jpg.
	if parent := path.Base(path.Dir(name)); parent != "." {
		inParent := func(file string) bool { return fold(filepath.Base(filepath.Dir(file))) == parent }
		if slices.ContainsFunc(matches, inParent) {
			matches = slices.DeleteFunc(slices.Clone(matches), func(file string) bool { return !inParent(file) })
		} else if f.folders[parent] {
			return "", ErrMissing
		}
	}
	if len(matches) > 1 {
		matches = slices.DeleteFunc(slices.Clone(matches), func(file string) bool { return !strings.HasPrefix(file, dir+string(filepath.Separator)) })
	}
	if len(matches) != 1 {
		return "", ErrAmbiguous
	}
	return matches[0], nil
}
