package dataset

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"descry/captioner/internal/textfile"
)

// flickrLine is a picture's name, # and the caption's number, a separator, and the caption.
var flickrLine = regexp.MustCompile(`^\s*"?([^\t,;|#]+\.\w+)#\d+"?(?:[\t,;| ]\s*(.*))?$`)

func readFlickr(text string) (entries []entry, err error) {
	for line := range strings.SplitSeq(text, "\n") {
		parts := flickrLine.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		caption := strings.TrimRight(parts[2], "\t,; ")
		if len(caption) > 1 && caption[0] == '"' && caption[len(caption)-1] == '"' { // as a spreadsheet saves it
			caption = strings.ReplaceAll(caption[1:len(caption)-1], `""`, `"`)
		}
		entries = append(entries, entry{picture: parts[1], caption: caption})
	}
	return entries, nil
}

// splitLists reads files such as Flickr_8k.trainImages.txt, and returns the split of each picture that they name.
func (f *folder) splitLists() (map[string]Split, error) {
	splits, sidecars := map[string]Split{}, f.sidecars()
	for _, file := range f.files {
		if extension(file) != ".txt" || sidecars[file] != nil {
			continue
		}
		split := splitIn(filepath.Base(file))
		if split == "" {
			continue
		}
		text, err := textfile.Read(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for line := range strings.SplitSeq(text, "\n") {
			if name := strings.Trim(line, "\t ,;\""); namesPicture(name) {
				splits[filepath.Base(fold(name))] = split
			}
		}
	}
	return splits, nil
}

// sidecars returns the pictures of each caption file that is named after them: dog.txt or dog.jpg.txt, for dog.jpg.
func (f *folder) sidecars() map[string][]string {
	pictures := map[string][]string{}
	for _, file := range f.files {
		if extension(file) != ".txt" && extension(file) != ".caption" {
			continue
		}
		for _, picture := range f.byName[stem(fold(filepath.Base(file)))] {
			if namesPicture(picture) && filepath.Dir(picture) == filepath.Dir(file) {
				pictures[file] = append(pictures[file], picture)
			}
		}
	}
	return pictures
}

func (s *Set) readSidecars(files *folder, sidecars map[string][]string) (entries []entry) {
	captioned := map[string]bool{}
	for _, file := range files.files {
		for _, picture := range sidecars[file] {
			captioned[picture] = true
			text, err := textfile.Read(file)
			if err != nil {
				s.Skipped = append(s.Skipped, Skipped{file, err})
				continue
			}
			for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
				if strings.TrimSpace(line) != "" || strings.TrimSpace(text) == "" {
					entries = append(entries, entry{file: file, picture: picture, caption: line})
				}
			}
		}
	}
	for _, file := range files.files {
		if namesPicture(file) && !captioned[file] {
			s.Skipped = append(s.Skipped, Skipped{file, ErrNoCaption})
		}
	}
	return entries
}
