package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"descry/captioner/internal/textfile"
)

// Layouts says what Load can read.
const Layouts = `These layouts work:
- a .txt file beside each picture, with a caption on each line;
- a CSV or TSV file with the columns "image" and "caption";
- metadata.jsonl, with "file_name" and "text" on each line;
- COCO's caption JSON, or Karpathy's;
- Flickr8k's text files.`

// entry is one caption, as a file gives it.
type entry struct {
	file, picture, caption string
	split                  Split
}

// layout reads one kind of caption file. It gives no entries for a file of another kind.
type layout struct {
	name       string
	extensions []string
	read       func(text string) ([]entry, error)
}

var tableExtensions = []string{".csv", ".tsv", ".tab", ".txt"}

// layouts is in order of preference, for a folder that has several.
var layouts = []layout{
	{"Karpathy JSON", []string{".json"}, readKarpathy},
	{"COCO JSON", []string{".json"}, readCOCO},
	{"Flickr8k", append([]string{".token"}, tableExtensions...), readFlickr},
	{"JSON lines", []string{".jsonl", ".ndjson"}, readJSONLines},
	{"a table", tableExtensions, readTable},
}

// Load reads a folder, or one caption file. If the files give no split, it makes one by picture.
func Load(path string) (*Set, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	root := path
	if !info.IsDir() {
		if root = filepath.Dir(path); strings.Contains(fold(filepath.Base(root)), "annotation") || fold(filepath.Base(root)) == "flickr8k_text" {
			root = filepath.Dir(root) // as COCO and Flickr8k unpack
		}
	}
	files, err := scan(root)
	if err != nil {
		return nil, err
	}
	set, candidates := &Set{}, []string{path}
	sidecars := files.sidecars()
	if info.IsDir() {
		candidates = slices.DeleteFunc(slices.Clone(files.files), func(file string) bool { return sidecars[file] != nil })
	}
	entries, unreadable := set.read(candidates)
	if entries == nil && info.IsDir() && len(sidecars) > 0 {
		set.Layout, entries = "text files beside the pictures", set.readSidecars(files, sidecars)
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%w\n%s", errors.Join(fmt.Errorf("no captions were found in %s", path), errors.Join(unreadable...)), Layouts)
	}
	for _, fault := range unreadable {
		set.Skipped = append(set.Skipped, Skipped{"a file", fault})
	}
	if err := set.gather(files, entries); err != nil {
		return nil, err
	}
	if len(set.Examples) == 0 {
		return nil, fmt.Errorf("nothing in %s can be used; first, %s: %w\n%s", path, set.Skipped[0].Source, set.Skipped[0].Reason, Layouts)
	}
	set.holdOut()
	return set, nil
}

// read takes the entries of every file in the first layout that has any, and the faults of the files that may be in it.
func (s *Set) read(files []string) (entries []entry, faults []error) {
	failed := map[string]bool{}
	for _, kind := range layouts {
		for _, file := range files {
			// Flickr8k has each caption again, as lemmas.
			if failed[file] || !slices.Contains(kind.extensions, extension(file)) || len(files) > 1 && strings.Contains(fold(filepath.Base(file)), ".lemma.") {
				continue
			}
			text, err := textfile.Read(file)
			var found []entry
			if err == nil {
				found, err = kind.read(text)
			}
			if failed[file] = err != nil; err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", file, err))
			}
			for _, one := range found {
				one.file = file
				entries = append(entries, one)
			}
		}
		if entries != nil {
			s.Layout = kind.name
			break
		}
	}
	return entries, faults
}

// gather finds each entry's picture, and joins the captions of one picture.
func (s *Set) gather(files *folder, entries []entry) error {
	listed, err := files.splitLists()
	if err != nil {
		return err
	}
	examples, reported, copies := map[string]*Example{}, map[string]bool{}, map[[2]string]string{}
	for _, one := range entries {
		path, err := files.find(filepath.Dir(one.file), strings.TrimSpace(one.picture))
		caption := strings.Join(strings.Fields(one.caption), " ")
		switch {
		case err != nil:
			if !reported[one.picture] {
				s.Skipped, reported[one.picture] = append(s.Skipped, Skipped{cmp.Or(one.picture, one.file), err}), true
			}
			continue
		case !strings.ContainsFunc(caption, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number) }):
			s.Skipped = append(s.Skipped, Skipped{path, ErrEmptyCaption})
			continue
		}
		if examples[path] == nil {
			split := cmp.Or(one.split, listed[fold(filepath.Base(path))], files.splitOf(one.file), files.splitOf(path))
			examples[path] = &Example{Path: path, Split: split}
			s.SplitGiven = s.SplitGiven || split == Validation || split == Test
		}
		// A second copy of a caption file adds nothing.
		if key := [2]string{path, caption}; cmp.Or(copies[key], one.file) == one.file {
			examples[path].Captions, copies[key] = append(examples[path].Captions, caption), one.file
		}
	}
	for _, example := range examples {
		s.Examples = append(s.Examples, *example)
	}
	slices.SortFunc(s.Examples, func(a, b Example) int { return strings.Compare(a.Path, b.Path) })
	return nil
}

// splitOf finds a split in the folders of a file below the root, or in a caption file's own name.
func (f *folder) splitOf(file string) Split {
	below, inside := strings.CutPrefix(file, f.root)
	if !inside {
		return ""
	}
	if !namesPicture(file) && extension(file) != ".txt" {
		if split := splitIn(filepath.Base(file)); split != "" {
			return split
		}
	}
	for name := range strings.SplitSeq(fold(filepath.Dir(below)), "/") {
		if split := splitNames[strings.TrimRight(name, "0123456789")]; split != "" { // as in val2017, but not "train station"
			return split
		}
	}
	return ""
}
