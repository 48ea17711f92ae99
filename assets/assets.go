// Package assets holds the files that are built into the programs.
package assets

import "embed"

// Icon is the window's icon, as PNG.
//
//go:embed icon.png
var Icon []byte

// Sample is a picture to try, as JPEG.
//
//go:embed samples/coffee.jpg
var Sample []byte

// General has everyday pictures in the folder "general", and their captions there in captions.json.
//
//go:embed general
var General embed.FS
