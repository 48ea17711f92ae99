package appearance

import "image"

// CutOff returns the sides of a picture at which lines of text run off it: left, right, top or bottom.
func CutOff(picture *image.NRGBA, lines []image.Rectangle) (sides []string) {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	for _, side := range []struct {
		name  string
		edge  image.Rectangle
		along image.Point
		// strokes is how many changes between ink and paper show that letters are cut, and not just a rule.
		strokes int
	}{
		{"left", image.Rect(0, 0, 1, height), image.Pt(0, 1), 6},
		{"right", image.Rect(width-1, 0, width, height), image.Pt(0, 1), 6},
		{"top", image.Rect(0, 0, width, 1), image.Pt(1, 0), 12},
		{"bottom", image.Rect(0, height-1, width, height), image.Pt(1, 0), 12},
	} {
		strokes := 0
		for _, line := range lines {
			strokes += changes(picture, line.Inset(-min(line.Dx(), line.Dy())/4).Intersect(side.edge), side.along)
		}
		if strokes >= side.strokes {
			sides = append(sides, side.name)
		}
	}
	return sides
}

func changes(picture *image.NRGBA, line image.Rectangle, along image.Point) (count int) {
	const contrast = 60
	for last, at := line.Min, line.Min; at.In(line); at = at.Add(along) {
		if difference(picture, last, at) > contrast {
			last, count = at, count+1
		}
	}
	return count
}
