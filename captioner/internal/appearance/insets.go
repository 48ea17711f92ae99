package appearance

import (
	"cmp"
	"image"
	"slices"
)

const (
	cell = 8
	// smallestInset, in pixels a side, leaves out icons.
	smallestInset = 72
)

// Insets returns the rectangles of a page that have the grain of a photo, largest first. Some may be text that was saved badly.
func Insets(page *image.NRGBA) (insets []image.Rectangle) {
	grainy := map[image.Point]bool{}
	var cells []image.Point
	for y := range page.Rect.Dy() / cell {
		for x := range page.Rect.Dx() / cell {
			if at := image.Pt(x, y); isGrainy(page, at.Mul(cell)) {
				grainy[at], cells = true, append(cells, at)
			}
		}
	}
	for _, start := range cells {
		box, count := flood(grainy, start)
		box = image.Rectangle{box.Min.Mul(cell), box.Max.Mul(cell)}
		if min(box.Dx(), box.Dy()) >= smallestInset-2*cell && 5*count*cell*cell >= 2*area(box) {
			if box = snap(page, box); matters(box, page.Rect) {
				insets = append(insets, box)
			}
		}
	}
	slices.SortStableFunc(insets, func(a, b image.Rectangle) int { return cmp.Compare(area(b), area(a)) })
	var apart []image.Rectangle
	for _, box := range insets {
		if !slices.ContainsFunc(apart, func(larger image.Rectangle) bool { return 2*area(larger.Intersect(box)) > area(box) }) {
			apart = append(apart, box)
		}
	}
	return apart
}

// matters leaves out small pictures on a large page, such as avatars.
func matters(box, page image.Rectangle) bool {
	side := min(box.Dx(), box.Dy())
	return side >= 2*smallestInset || side >= smallestInset && 100*area(box) >= area(page)
}

func area(box image.Rectangle) int { return box.Dx() * box.Dy() }

// isGrainy reports whether few of a cell's pixels repeat the last, across or down. Type has plain ground, and a drawn gradient runs one way.
func isGrainy(page *image.NRGBA, corner image.Point) bool {
	across, down := 0, 0
	for y := 1; y < cell; y++ {
		for x := 1; x < cell; x++ {
			at := corner.Add(image.Pt(x, y))
			across += min(1, difference(page, at, at.Sub(image.Pt(1, 0))))
			down += min(1, difference(page, at, at.Sub(image.Pt(0, 1))))
		}
	}
	const pairs = (cell - 1) * (cell - 1)
	return 2*min(across, down) > pairs
}

// flood takes the cells that are joined to start out of the set, and returns their bounds and number.
func flood(set map[image.Point]bool, start image.Point) (bounds image.Rectangle, count int) {
	for pending := []image.Point{start}; len(pending) > 0; {
		at := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; set[at] {
			delete(set, at)
			bounds, count = bounds.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))}), count+1
			pending = append(pending, at.Add(image.Pt(1, 0)), at.Add(image.Pt(-1, 0)), at.Add(image.Pt(0, 1)), at.Add(image.Pt(0, -1)))
		}
	}
	return bounds, count
}

// snap moves each side of a box out to the first line of plain page, or in from one. So a photo gets back its clear sky.
func snap(page *image.NRGBA, box image.Rectangle) image.Rectangle {
	plain := func(line image.Rectangle) bool {
		const tolerance = 2
		for y := line.Min.Y; y < line.Max.Y; y++ {
			for x := line.Min.X; x < line.Max.X; x++ {
				if difference(page, line.Min, image.Pt(x, y)) > tolerance {
					return false
				}
			}
		}
		return true
	}
	// The sides are measured a cell in from the corners, which may still be on the page.
	row := func(y int) image.Rectangle { return image.Rect(box.Min.X+cell, y, box.Max.X-cell, y+1) }
	column := func(x int) image.Rectangle { return image.Rect(x, box.Min.Y+cell, x+1, box.Max.Y-cell) }
	move := func(edge *int, line func(int) image.Rectangle, outward int) {
		at := *edge - max(0, outward) - outward*cell
		for line(at).In(page.Rect) && !plain(line(at)) {
			at += outward
		}
		*edge = at - min(0, outward)
	}
	move(&box.Min.Y, row, -1)
	move(&box.Max.Y, row, 1)
	move(&box.Min.X, column, -1)
	move(&box.Max.X, column, 1)
	return box
}
