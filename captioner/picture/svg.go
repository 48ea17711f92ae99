package picture

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"io"
	"os/exec"
	"regexp"
	"time"

	"descry/models/helper"
)

// patience is how long a drawing or a page may take. Either is a program, and may never end.
const patience = 20 * time.Second

// link gives a reference's name, and what shows that it is to a part of the drawing itself.
var link = regexp.MustCompile(`(href)\s*=\s*["']\s*(#|data:)?`)

// selfContained renames each reference to another file, in place. resvg would open any, and on Windows that may be on another machine.
func selfContained(drawing []byte) []byte {
	for _, at := range link.FindAllSubmatchIndex(drawing, -1) {
		if at[4] < 0 {
			copy(drawing[at[2]:], "gone")
		}
	}
	return drawing
}

func openSVG(c content, page int) (*Picture, error) {
	if err := checkPage(page, 1); err != nil {
		return nil, err
	}
	drawing, err := io.ReadAll(c.reader())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := helper.Command(ctx, SVGProgram, svgOptions...)
	command.Stdin = bytes.NewReader(selfContained(drawing))
	drawn, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, &Error{Cause: NoProgram}
	case ctx.Err() != nil:
		return nil, &Error{Cause: TooSlow}
	case err != nil:
		return nil, err
	}
	return format{header: png.DecodeConfig, decode: png.Decode}.openRaster(content{bytes.NewReader(drawn), int64(len(drawn))})
}
