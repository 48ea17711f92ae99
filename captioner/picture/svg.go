package picture

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"os/exec"
	"time"

	"descry/models/helper"
)

// SVGProgram is librsvg's. No decoder in Go draws an SVG's text.
const SVGProgram = "rsvg-convert"

// patience is how long a drawing or a page may take. Either is a program, and may never end.
const patience = 20 * time.Second

func openSVG(c content, page int) (*Picture, error) {
	if err := checkPage(page, 1); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// From standard input a drawing has no address, so librsvg lets it load no other file.
	command := helper.Command(ctx, SVGProgram, "--width=1400", "--height=1400", "--keep-aspect-ratio")
	command.Stdin = c.reader()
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
