// Package assets holds the files that are built into the programs.
package assets

import _ "embed" // for Icon

// Icon is the window's icon, as PNG.
//
//go:embed icon.png
var Icon []byte
