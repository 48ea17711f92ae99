//go:build unix

package picture

// SVGProgram is librsvg's. No decoder in Go draws an SVG's text.
const SVGProgram = "rsvg-convert"

// From standard input a drawing has no address, so librsvg lets it load no other file.
var svgOptions = []string{"--width=1400", "--height=1400", "--keep-aspect-ratio"}
