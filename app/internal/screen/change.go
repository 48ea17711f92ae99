package screen

import (
	"image"
	"slices"

	"github.com/disintegration/imaging"
)

// change decides from a run of frames when a window has really changed, and settled.
// It compares a grid of cells, so that a caret, a clock or noise is too small to count.
type change struct {
	// last and told are the cells of the last frame, and of the last that was described.
	last, told []uint8
	// unrest rises while a cell keeps changing, as in a video beside a slide, and such cells are left out.
	unrest []float32
	calm   int
}

const (
	gridWidth, gridHeight = 128, 96
	// A cell has changed if a colour has moved this far, and a frame has if so many cells have.
	visible    = 10
	leastCells = gridWidth * gridHeight / 400
	// calmFrames without a change mean that it has settled.
	calmFrames = 2
	restless   = 0.3
)

// next reports whether this frame should be described, and whether one may soon be.
func (c *change) next(frame *image.NRGBA) (describe, stirring bool) {
	cells := imaging.Resize(frame, gridWidth, gridHeight, imaging.Box).Pix
	if c.last == nil {
		c.last, c.told, c.unrest = cells, cells, make([]float32, gridWidth*gridHeight)
		return true, false
	}
	moved, fresh := 0, 0
	for cell := range c.unrest {
		moving := differs(cells, c.last, cell)
		if !c.nearUnrest(cell) {
			if moving {
				moved++
			}
			if differs(cells, c.told, cell) {
				fresh++
			}
		}
		if c.unrest[cell] *= 0.85; moving {
			c.unrest[cell] += 0.15
		}
	}
	if c.last, c.calm = cells, c.calm+1; moved >= leastCells {
		c.calm = 0
	}
	if describe = fresh >= leastCells && c.calm >= calmFrames; describe {
		c.told = cells
	}
	return describe, fresh >= leastCells && !describe
}

// atRest reports whether one more frame like the last could change nothing.
func (c *change) atRest() bool { return c.calm >= calmFrames && slices.Max(c.unrest) < restless/10 }

// nearUnrest takes in a cell's neighbours, since the edge of a moving thing changes only now and then.
func (c *change) nearUnrest(cell int) bool {
	const reach = 2
	x, y := cell%gridWidth, cell/gridWidth
	for row := max(0, y-reach); row <= min(gridHeight-1, y+reach); row++ {
		for column := max(0, x-reach); column <= min(gridWidth-1, x+reach); column++ {
			if c.unrest[row*gridWidth+column] > restless {
				return true
			}
		}
	}
	return false
}

func differs(a, b []uint8, cell int) bool {
	for at := 4 * cell; at < 4*cell+3; at++ {
		if max(a[at], b[at])-min(a[at], b[at]) > visible {
			return true
		}
	}
	return false
}
