package ocr

import (
	"cmp"
	"image"
	"slices"
)

// arrange puts things in reading order, from their boxes alone: columns in turn, and a table row by row.
func arrange[T any](things []T, boxOf func(T) image.Rectangle) (rows [][]T) {
	spots := make([]spot, len(things))
	for i, thing := range things {
		spots[i] = spot{boxOf(thing), i}
	}
	for _, row := range order(spots) {
		arranged := make([]T, len(row))
		for i, s := range row {
			arranged[i] = things[s.index]
		}
		rows = append(rows, arranged)
	}
	return rows
}

type spot struct {
	image.Rectangle
	index int
}

func (s spot) middle() int { return (s.Min.Y + s.Max.Y) / 2 }

// sideways spots would join every row that they pass.
func (s spot) sideways() bool { return s.Dy() > 3*s.Dx() }

// level reports whether two spots are on one line.
func level(a, b spot) bool {
	return 2*max(a.middle()-b.middle(), b.middle()-a.middle()) <= min(a.Dy(), b.Dy())+min(a.Dy(), b.Dy())/5
}

func order(spots []spot) (ordered [][]spot) {
	lines := linesOf(spots)
	for len(lines) > 0 {
		taken, left, right := columnsAt(lines)
		if taken == 0 {
			ordered, taken = append(ordered, lines[0]), 1
		} else {
			ordered = slices.Concat(ordered, order(left), order(right))
		}
		lines = lines[taken:]
	}
	return ordered
}

func linesOf(spots []spot) (lines [][]spot) {
	for _, s := range slices.SortedStableFunc(slices.Values(spots), func(a, b spot) int { return a.middle() - b.middle() }) {
		fits := func(other spot) bool {
			overlap := min(s.Max.X, other.Max.X) - max(s.Min.X, other.Min.X)
			return 2*overlap < min(s.Dx(), other.Dx())
		}
		if n := len(lines) - 1; n >= 0 && level(s, lines[n][0]) && count(lines[n], fits) == len(lines[n]) {
			lines[n] = append(lines[n], s)
		} else {
			lines = append(lines, []spot{s})
		}
	}
	for _, line := range lines {
		slices.SortFunc(line, func(a, b spot) int { return a.Min.X - b.Min.X })
	}
	return lines
}

// columnsAt looks for two columns that start at the first line. It returns how many lines they take.
func columnsAt(lines [][]spot) (taken int, left, right []spot) {
	all := slices.Concat(lines...)
	tried := map[int]bool{}
	// A gutter runs just left of the start of some line, near the top.
	for _, start := range all[:min(len(all), 40)] {
		x := start.Min.X - start.Dy()/4
		if tried[x/4] {
			continue
		}
		tried[x/4] = true
		run := slices.IndexFunc(lines, func(line []spot) bool {
			return slices.ContainsFunc(line, func(s spot) bool { return s.Min.X < x && x < s.Max.X })
		})
		if run < 0 {
			run = len(lines)
		}
		if run <= taken {
			continue
		}
		var before, after []spot
		for _, s := range slices.Concat(lines[:run]...) {
			if s.Max.X <= x {
				before = append(before, s)
			} else {
				after = append(after, s)
			}
		}
		if areColumns(before, after) {
			taken, left, right = run, before, after
		}
	}
	return taken, left, right
}

// areColumns tells columns from the two sides of a table. Both go down the page.
func areColumns(left, right []spot) bool {
	if len(left) == 0 || len(right) == 0 {
		return false
	}
	if isAside(left, right) || isAside(right, left) {
		return true
	}
	// Columns start together. What is above the later one is a heading, to be read first.
	if earlier, later := left[0], right[0]; max(earlier.Min.Y-later.Max.Y, later.Min.Y-earlier.Max.Y) > 2*max(earlier.Dy(), later.Dy()) {
		return false
	}
	if min(len(left), len(right)) >= 2 && isProse(left) && isProse(right) {
		return true
	}
	fewer, more := left, right
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	// A side bar stands beside a much longer text.
	return len(fewer) >= 3 && (!isTable(left, right) || isProse(more) && len(more) >= 2*len(fewer) && !endsAligned(fewer))
}

// isTable reports whether the lines of one side keep in step with the other's.
// Figures, and a few rows, need only be roughly level, since a receipt is seldom flat.
func isTable(left, right []spot) bool {
	const few = 6
	beside, tenths := inStep, 7
	if min(len(linesOf(left)), len(linesOf(right))) < few || count(right, isLong) == 0 {
		beside, tenths = level, 5
	}
	follows := func(side, other []spot) bool {
		return 10*count(side, func(s spot) bool {
			return s.sideways() || slices.ContainsFunc(other, func(o spot) bool { return beside(s, o) })
		}) >= tenths*len(side)
	}
	return follows(left, right) || follows(right, left)
}

// isLong is about four words.
func isLong(s spot) bool { return s.Dx() >= 8*s.Dy() }

// isAside reports whether a note or two stand in the margin of a long passage.
func isAside(notes, passage []spot) bool {
	return len(notes) <= 2 && len(passage) >= 8 && isProse(passage) &&
		notes[0].Min.Y > passage[0].Max.Y && notes[len(notes)-1].Max.Y < passage[len(passage)-1].Min.Y
}

func inStep(a, b spot) bool {
	return 5*max(a.middle()-b.middle(), b.middle()-a.middle()) <= min(a.Dy(), b.Dy())
}

// isProse reports whether most lines are long and fill their column, as wrapped text does.
func isProse(spots []spot) bool {
	widths := make([]int, len(spots))
	for i, s := range spots {
		widths[i] = s.Dx()
	}
	slices.Sort(widths)
	full := widths[len(widths)*4/5]
	return 10*count(spots, func(s spot) bool { return isLong(s) && 4*s.Dx() >= 3*full }) >= 5*len(spots)
}

// endsAligned reports whether lines end together, as prices do.
func endsAligned(spots []spot) bool {
	last := slices.MaxFunc(spots, func(a, b spot) int { return cmp.Compare(a.Max.X, b.Max.X) })
	return 4*count(spots, func(s spot) bool { return last.Max.X-s.Max.X <= s.Dy()/2 }) >= 3*len(spots)
}

func count[T any](all []T, counts func(T) bool) (n int) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}
