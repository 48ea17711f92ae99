package sorter

import (
	"image"

	"descry/captioner/internal/siglip"
)

// Width is the length of a vector.
const Width = 768

var grid = int(siglip.Base().Grid())

// patchWindows has the whole picture, and then overlapping boxes of a few shapes, in patches, the smallest first.
var patchWindows = func() []image.Rectangle {
	all := []image.Rectangle{image.Rect(0, 0, grid, grid)}
	for _, size := range []image.Point{{4, 4}, {4, 6}, {6, 4}, {6, 6}, {6, 10}, {10, 6}, {10, 10}, {7, 14}, {14, 7}} {
		stride := image.Pt(max(2, size.X/2&^1), max(2, size.Y/2&^1))
		if size.X*size.Y == grid*grid/2 {
			stride = size
		}
		for y := 0; y+size.Y <= grid; y += stride.Y {
			for x := 0; x+size.X <= grid; x += stride.X {
				all = append(all, image.Rectangle{Max: size}.Add(image.Pt(x, y)))
			}
		}
	}
	return all
}()

// Windows returns the boxes that Sort gives vectors for, in a picture of some size. The first is the whole.
func Windows(size image.Point) []image.Rectangle {
	boxes := make([]image.Rectangle, len(patchWindows))
	for i, w := range patchWindows {
		boxes[i] = image.Rect(w.Min.X*size.X/grid, w.Min.Y*size.Y/grid, w.Max.X*size.X/grid, w.Max.Y*size.Y/grid)
	}
	return boxes
}
