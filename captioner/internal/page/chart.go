package page

import (
	"image"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"descry/captioner/internal/ocr"
)

// Chart is the writing on a chart, by the part that its place shows it to play.
type Chart struct {
	Titles, Legend, Others []string
	Across, Up             Axis
}

// Axis has a name for each different panel of the chart.
type Axis struct {
	Names []string
	// Marks are the first and last numbers on it, if all are evenly spaced; or else its categories.
	Marks    []string
	Numbered bool
}

var number = regexp.MustCompile(`^[$€£]?([-−]?\d[\d,]*\.?\d*)[%kKM]?$`)

func valueOf(cell ocr.Cell) (float64, bool) {
	parts := number.FindStringSubmatch(strings.TrimRight(cell.Text, " -"))
	if parts == nil {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.NewReplacer(",", "", "−", "-").Replace(parts[1]), 64)
	return value, err == nil
}

// Chart sorts the page's writing. The picture shows which labels have a coloured key beside them.
func (p Page) Chart(picture *image.NRGBA) (chart Chart) {
	cells := slices.DeleteFunc(p.cells(), func(cell ocr.Cell) bool { return cell.Text == "" })
	numbers := slices.DeleteFunc(slices.Clone(cells), func(cell ocr.Cell) bool { _, is := valueOf(cell); return !is })
	upright := scales(numbers, func(box image.Rectangle) (int, int) { return box.Max.X, -centre(box).Y })
	level := scales(numbers, func(box image.Rectangle) (int, int) { return centre(box).Y, centre(box).X })
	chart.Up.mark(upright)
	chart.Across.mark(level)
	feet := slices.Concat(level...)
	if len(level) == 0 && len(upright) == 1 {
		feet = categories(cells, upright[0][0])
		for _, cell := range feet {
			chart.Across.Marks = append(chart.Across.Marks, cell.Text)
		}
	}

	for _, cell := range cells {
		into := &chart.Others
		switch _, numeric := valueOf(cell); {
		case numeric || lettersIn(cell.Text) < 2 || slices.ContainsFunc(feet, func(foot ocr.Cell) bool { return foot.Box == cell.Box }):
			continue
		case cell.Sideways:
			into = &chart.Up.Names
		case slices.ContainsFunc(feet, func(foot ocr.Cell) bool { return justBelow(cell.Box, foot.Box) }):
			into = &chart.Across.Names
		case heads(cell, cells, upright) && !hasKey(picture, cell.Place):
			into = &chart.Titles
		case hasKey(picture, cell.Place):
			into = &chart.Legend
		}
		if text := strings.TrimLeft(cell.Text, "-—–_■●• "); !slices.Contains(*into, text) {
			*into = append(*into, text)
		}
	}
	return chart
}

func centre(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

// scales finds runs of three or more numbers that lie in a line, and rise by equal steps over equal distances.
func scales(numbers []ocr.Cell, place func(image.Rectangle) (line, along int)) (found [][]ocr.Cell) {
	along := func(cell ocr.Cell) int { _, at := place(cell.Box); return at }
	rest := slices.SortedFunc(slices.Values(numbers), func(a, b ocr.Cell) int { return along(a) - along(b) })
	for len(rest) > 0 {
		run := []ocr.Cell{rest[0]}
		line, _ := place(rest[0].Box)
		for _, cell := range rest[1:] {
			if other, _ := place(cell.Box); 2*max(other-line, line-other) > cell.Box.Dy() {
				continue
			}
			if n := len(run); !(slope(run[n-1], cell, along) > 0) || n > 1 && math.Abs(slope(run[n-1], cell, along)/slope(run[0], run[n-1], along)-1) > 0.2 {
				break
			}
			run = append(run, cell)
		}
		if len(run) >= 3 {
			found = append(found, run)
		} else {
			run = run[:1]
		}
		rest = slices.DeleteFunc(rest, func(cell ocr.Cell) bool {
			return slices.ContainsFunc(run, func(used ocr.Cell) bool { return used.Box == cell.Box })
		})
	}
	return found
}

func slope(from, to ocr.Cell, along func(ocr.Cell) int) float64 {
	first, _ := valueOf(from)
	second, _ := valueOf(to)
	return (second - first) / float64(max(1, along(to)-along(from)))
}

// mark gives the axis a range only if every panel has the same.
func (a *Axis) mark(scales [][]ocr.Cell) {
	for i, scale := range scales {
		ends := []string{strings.TrimRight(scale[0].Text, " -"), strings.TrimRight(scale[len(scale)-1].Text, " -")}
		if i > 0 && !slices.Equal(ends, a.Marks) {
			a.Marks, a.Numbered = nil, false
			return
		}
		a.Marks, a.Numbered = ends, true
	}
}

// categories returns the first row of labels below the foot of the upright scale.
func categories(cells []ocr.Cell, foot ocr.Cell) (row []ocr.Cell) {
	for _, cell := range cells {
		if below := centre(cell.Box).Y - centre(foot.Box).Y; below > 0 && below < 3*foot.Box.Dy() && cell.Box.Min.X > foot.Box.Max.X &&
			(row == nil || cell.Box.Min.Y < centre(row[0].Box).Y && centre(row[0].Box).Y < cell.Box.Max.Y) {
			row = append(row, cell)
		}
	}
	if len(row) < 2 {
		return nil
	}
	slices.SortFunc(row, func(a, b ocr.Cell) int { return a.Box.Min.X - b.Box.Min.X })
	return row
}

func justBelow(box, above image.Rectangle) bool {
	drop := centre(box).Y - centre(above).Y
	return 2*drop > above.Dy() && 2*drop < 3*(above.Dy()+box.Dy())/2 && max(box.Min.X-above.Max.X, above.Min.X-box.Max.X) < 8*box.Dy()
}

// heads reports whether a cell is above the top of a scale, or above all else.
func heads(cell ocr.Cell, cells []ocr.Cell, upright [][]ocr.Cell) bool {
	for _, scale := range upright {
		top := scale[len(scale)-1].Box
		if rise := centre(top).Y - centre(cell.Box).Y; rise > 0 && rise < 4*cell.Box.Dy() && cell.Box.Min.X > top.Max.X {
			return true
		}
	}
	return !slices.ContainsFunc(cells, func(other ocr.Cell) bool { return other.Box.Max.Y <= centre(cell.Box).Y })
}

// hasKey reports whether there is a patch of colour just beside a label that is on plain ground.
func hasKey(picture *image.NRGBA, label image.Rectangle) bool {
	coloured := func(x, y int) bool {
		c := picture.NRGBAAt(x, y)
		return max(c.R, c.G, c.B)-min(c.R, c.G, c.B) > 50
	}
	height := label.Dy()
	patch := func(from, to int) bool {
		columns := 0
		for x := from; x < to; x++ {
			for y := label.Min.Y + height/3; y < label.Max.Y-height/4; y++ {
				if coloured(x, y) {
					columns++
					break
				}
			}
		}
		return 4*columns >= height
	}
	onColour := coloured(centre(label).X, label.Min.Y) && coloured(centre(label).X, label.Max.Y-1)
	return !onColour && (patch(label.Min.X-3*height/2, label.Min.X+height/4) || patch(label.Max.X, label.Max.X+height))
}
