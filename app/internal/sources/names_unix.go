//go:build unix

package sources

import "io/fs"

// markedHidden is never true, since only a name hides a file here.
func markedHidden(fs.DirEntry) bool { return false }

// matches has nothing to do, since the shell has expanded any pattern.
func matches(path string) []string { return []string{path} }
