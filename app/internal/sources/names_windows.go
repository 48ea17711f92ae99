package sources

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// markedHidden is true of the recycle bin, for one.
func markedHidden(entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	marks, has := info.Sys().(*syscall.Win32FileAttributeData)
	return has && marks.FileAttributes&syscall.FILE_ATTRIBUTE_HIDDEN != 0
}

// matches expands a name such as *.jpg, which Windows' shells leave to the program. One that fits nothing stays, to be reported.
func matches(path string) (found []string) {
	dir, pattern := filepath.Split(path)
	if !strings.ContainsAny(pattern, "*?") {
		return []string{path}
	}
	pattern = strings.ReplaceAll(strings.ToLower(pattern), "[", "[[]") // A bracket is only a bracket here.
	entries, _ := os.ReadDir(filepath.Clean(dir))
	for _, entry := range inCountingOrder(entries) {
		if fits, _ := filepath.Match(pattern, strings.ToLower(entry.Name())); fits && !hidden(entry) {
			found = append(found, dir+entry.Name())
		}
	}
	if found == nil {
		return []string{path}
	}
	return found
}
