package plots

import (
	"image"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Losses draws, for each step, the mean loss of its epoch so far.
func Losses(losses []float64) (*image.RGBA, error) {
	points := make(plotter.XYs, len(losses))
	for i, loss := range losses {
		points[i] = plotter.XY{X: float64(i + 1), Y: loss}
	}
	line, err := plotter.NewLine(points)
	if err != nil {
		return nil, err
	}
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text, line.Width = "Step", "Loss", 4
	p.X.Label.TextStyle.Font.Size, p.Y.Label.TextStyle.Font.Size, p.X.Tick.Label.Font.Size, p.Y.Tick.Label.Font.Size = 24, 24, 20, 20
	p.Add(line)
	p.X.Min, p.X.Max, p.Y.Min = 0, max(p.X.Max, 10), 0
	canvas := vgimg.NewWith(vgimg.UseWH(7*vg.Inch, 5*vg.Inch))
	p.Draw(draw.Crop(draw.New(canvas), 10, -20, 10, -20))
	pixels, _ := canvas.Image().(*image.RGBA) // It makes no other kind.
	return pixels, nil
}
