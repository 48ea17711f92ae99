package sources

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// IsWebAddress reports whether a path is really one.
func IsWebAddress(path string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(path), ":")
	return found && slices.Contains([]string{"http", "https", "ftp", "blob", "data"}, scheme)
}

// PathOf turns the address of a file on this machine into its path, and leaves all else as it is.
func PathOf(address string) string {
	parts := fileAddress.FindStringSubmatch(address)
	if parts == nil {
		return address
	}
	if own, _ := os.Hostname(); !slices.Contains([]string{"", "localhost", strings.ToLower(own)}, strings.ToLower(parts[1])) {
		return address
	}
	path, err := url.PathUnescape(parts[2])
	if err != nil { // Some programs escape nothing, as in "100%.jpg".
		path = parts[2]
	}
	if filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	return filepath.FromSlash(path)
}

// fileAddress gives a host and a path. url.Parse would cut the path at a question mark.
var fileAddress = regexp.MustCompile(`(?is)^file:(?://([^/]*))?(/.*)$`)
