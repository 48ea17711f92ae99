// Package assets holds the files that are built into the programs.
package assets

import _ "embed" // for the files

// Icon is the window's icon, as PNG.
//
//go:embed icon.png
var Icon []byte

// Sample is a picture to try, as JPEG.
//
//go:embed samples/coffee.jpg
var Sample []byte
