// Package plots draws what training and a trained model do.
package plots

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"descry/captioner/train"
)

// History draws each epoch's loss and scores as a PNG. HistoryTable has the same figures.
func History(to io.Writer, history train.History) error {
	var loss, reward, bleu1, bleu4, cider plotter.XYs
	for _, epoch := range history {
		at := func(value float64) plotter.XY { return plotter.XY{X: float64(epoch.Number), Y: value} }
		switch epoch.Stage {
		case train.Frozen, train.FineTuning, train.Adapting:
			loss = append(loss, at(epoch.Loss))
		case train.SelfCritical:
			reward = append(reward, at(epoch.Loss))
		case train.Given:
		}
		bleu1, bleu4, cider = append(bleu1, at(epoch.Scores.BLEU1)), append(bleu4, at(epoch.Scores.BLEU4)), append(cider, at(epoch.Scores.CIDEr))
	}
	training, err := chart("Training", history, series{"Loss", loss}, series{"Reward", reward})
	if err != nil {
		return err
	}
	if history[0].Stage == train.Adapting {
		return writeGrid(to, [][]*plot.Plot{{training}}, 6*vg.Inch, 5*vg.Inch)
	}
	validation, err := chart("Validation", history, series{"BLEU-1", bleu1}, series{"BLEU-4", bleu4}, series{"CIDEr", cider})
	if err != nil {
		return err
	}
	return writeGrid(to, [][]*plot.Plot{{training, validation}}, 6*vg.Inch, 5*vg.Inch)
}

type series struct {
	name   string
	points plotter.XYs
}

func chart(title string, history train.History, all ...series) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Legend.Top = title, "Epoch", true
	p.Title.TextStyle.Font.Size, p.X.Label.TextStyle.Font.Size, p.Legend.TextStyle.Font.Size = 20, 16, 16
	p.X.Tick.Label.Font.Size, p.Y.Tick.Label.Font.Size = 14, 14
	var ticks plot.ConstantTicks
	for i := 0; i < len(history); i += 1 + len(history)/12 {
		ticks = append(ticks, plot.Tick{Value: float64(history[i].Number), Label: fmt.Sprint(history[i].Number)})
	}
	p.X.Tick.Marker = ticks
	for i, one := range all {
		if one.points == nil {
			continue
		}
		line, marks, err := plotter.NewLinePoints(one.points)
		if err != nil {
			return nil, err
		}
		// Shapes tell the lines apart without their colours.
		line.Color, line.Width, marks.Color, marks.Shape, marks.Radius = plotutil.DarkColors[i], 2, plotutil.DarkColors[i], plotutil.Shape(i), 5
		p.Add(line, marks)
		p.Legend.Add(one.name, line, marks)
	}
	p.Y.Min, p.Y.Max = 0, 1.35*max(p.Y.Max, 0.01) // with room for the legend
	return p, nil
}

func writeGrid(to io.Writer, plots [][]*plot.Plot, width, height vg.Length) error {
	const gap = 12
	canvas := vgimg.New(width*vg.Length(len(plots[0])), height*vg.Length(len(plots)))
	tiles := draw.Tiles{Rows: len(plots), Cols: len(plots[0]), PadX: gap, PadY: gap, PadTop: gap, PadBottom: gap, PadLeft: gap, PadRight: gap}
	for y, row := range plots {
		for x, one := range row {
			one.Draw(tiles.At(draw.New(canvas), x, y))
		}
	}
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(to)
	return err
}

// HistoryTable writes each epoch's figures as CSV.
func HistoryTable(to io.Writer, history train.History) error {
	rows := [][]string{{"epoch", "stage", "steps", "seconds", "loss", "reward", "bleu1", "bleu4", "meteor", "rouge_l", "cider"}}
	for _, e := range history {
		figure := func(value float64) string { return fmt.Sprintf("%.4f", value) }
		loss := map[train.Stage]string{e.Stage: figure(e.Loss)}
		rows = append(rows, []string{
			fmt.Sprint(e.Number), string(e.Stage), fmt.Sprint(e.Steps), fmt.Sprintf("%.1f", e.Seconds),
			loss[train.Frozen] + loss[train.FineTuning] + loss[train.Adapting], loss[train.SelfCritical],
			figure(e.Scores.BLEU1), figure(e.Scores.BLEU4), figure(e.Scores.METEOR), figure(e.Scores.ROUGEL), figure(e.Scores.CIDEr),
		})
		if row := rows[len(rows)-1]; e.Stage == train.Adapting { // It has no scores.
			clear(row[slices.Index(rows[0], "bleu1"):])
		}
	}
	return csv.NewWriter(to).WriteAll(rows)
}
