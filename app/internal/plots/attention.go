package plots

import (
	"errors"
	"image"
	"image/color"
	"io"
	"slices"

	"github.com/disintegration/imaging"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"descry/captioner"
)

// Attention draws a PNG with the picture once for each word, bright where the model looked.
func Attention(to io.Writer, picture image.Image, glances []captioner.Glance) error {
	const side, columns = 256, 4
	if len(glances) == 0 {
		return errors.New("there are no words to draw")
	}
	square := imaging.Resize(picture, side, side, imaging.Lanczos)
	var panels []*plot.Plot
	for _, glance := range glances {
		panel := plot.New()
		panel.Title.Text, panel.Title.TextStyle.Font.Size = glance.Word, 22
		panel.HideAxes()
		panel.Add(plotter.NewImage(imaging.Overlay(square, imaging.Resize(shade(glance), side, side, imaging.Linear), image.Point{}, 1), 0, 0, 1, 1))
		panels = append(panels, panel)
	}
	return writeGrid(to, slices.Collect(slices.Chunk(panels, columns)), 2.7*vg.Inch, 3*vg.Inch)
}

// shade is black, and clear where the share is greatest.
func shade(glance captioner.Glance) image.Image {
	const darkest = 215
	most := slices.Max(slices.Concat(glance.Shares...))
	shaded := image.NewNRGBA(image.Rect(0, 0, len(glance.Shares), len(glance.Shares)))
	for y, row := range glance.Shares {
		for x, share := range row {
			shaded.SetNRGBA(x, y, color.NRGBA{A: uint8(darkest * (1 - share/most))})
		}
	}
	return shaded
}
