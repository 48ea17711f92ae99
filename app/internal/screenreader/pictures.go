package screenreader

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"strings"
	"time"
)

// Picture is one that a program says it has.
type Picture struct {
	// Box is all of it, and Shown the part that is not scrolled out of view.
	Box, Shown image.Rectangle
	// Alt is its author's text for it.
	Alt     string
	Focused bool
}

// ErrNotAnswering means that the program has a tree, and did not give it in time.
var ErrNotAnswering = errors.New("the program is not answering")

const (
	deadline     = 2 * time.Second
	mostPictures = 200
)

// Pictures returns those in the window of a process that has the given area, in the same coordinates as that.
// It returns none if the program has no tree. Finding the one at the focus takes longer, so it is asked for.
func Pictures(ctx context.Context, process uint32, area image.Rectangle, findFocus bool) (pictures []Picture, _ error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	t, err := connect(ctx)
	if err != nil {
		return nil, nil
	}
	window, place := t.window(process, area)
	if place != nil {
		pictures = t.pictures(window, place, findFocus)
	}
	if ctx.Err() != nil {
		return nil, ErrNotAnswering
	}
	return pictures, nil
}

// window returns the one that fits an area, and a function that gives a node's place in that area's
// coordinates. On a dense monitor some toolkits give their own units, and not pixels.
func (t tree) window(process uint32, area image.Rectangle) (best node, place func(node) image.Rectangle) {
	leastMisfit := 0.1
	for _, window := range t.windows(process) {
		own := t.bounds(window)
		if own.Empty() || !t.is(window, stateShowing) {
			continue
		}
		scale := max(1, math.Round(20*float64(area.Dx())/float64(own.Dx()))/20)
		// Some toolkits count the window manager's frame, which is as thick below as at the sides.
		border := (int(float64(own.Dx())*scale) - area.Dx()) / 2
		title := int(float64(own.Dy())*scale) - area.Dy() - border
		misfit := math.Abs(float64(title)) / float64(area.Dy()) / 4
		if !t.is(window, stateActive) {
			misfit += 0.05
		}
		if misfit < leastMisfit {
			corner := area.Min.Sub(image.Pt(border, title))
			scaled := func(p image.Point) image.Point {
				return corner.Add(image.Pt(int(math.Round(float64(p.X-own.Min.X)*scale)), int(math.Round(float64(p.Y-own.Min.Y)*scale))))
			}
			best, leastMisfit, place = window, misfit, func(of node) image.Rectangle {
				box := t.bounds(of)
				return image.Rectangle{scaled(box.Min), scaled(box.Max)}
			}
		}
	}
	return best, place
}

func (t tree) pictures(window node, place func(node) image.Rectangle, findFocus bool) (pictures []Picture) {
	// A browser's own icons, and its tabs in the background, are left out.
	const mostPages = 20
	pages := t.below(window, roleWebDocument, mostPages, stateShowing)
	if len(pages) == 0 {
		pages = []node{window}
	}
	var focused node
	if findFocus {
		focused = t.focusedPicture(window)
	}
	var seen []node
	for _, page := range pages {
		view := place(page)
		for _, found := range t.below(page, roleImage, mostPictures) {
			box := place(found)
			if slices.Contains(seen, found) || box.Empty() || box.Overlaps(view) && !t.is(found, stateShowing) {
				continue
			}
			seen = append(seen, found)
			pictures = append(pictures, Picture{box, box.Intersect(view), strings.TrimSpace(property[string](t, found, "Accessible", "Name")), found == focused})
		}
	}
	return pictures
}

// focusedPicture returns the picture that has the focus, or is in the link that has, or is at the caret.
func (t tree) focusedPicture(window node) (none node) {
	const deepest = 20
	focused := t.below(window, anyRole, deepest, stateFocused)
	if len(focused) == 0 {
		return none
	}
	at := focused[len(focused)-1]
	for range deepest {
		const roleLink, roleButton = 88, 43
		switch ask[uint32](t, at, atspi+"Accessible.GetRole") {
		case roleImage:
			return at
		case roleLink, roleButton:
			return append(t.below(at, roleImage, 1), none)[0]
		}
		// What is embedded in text counts as one character, and as a link.
		index := ask[int32](t, at, atspi+"Hypertext.GetLinkIndex", property[int32](t, at, "Text", "CaretOffset"))
		if at = ask[node](t, ask[node](t, at, atspi+"Hypertext.GetLink", index), atspi+"Hyperlink.GetObject", int32(0)); index < 0 || at == none {
			break
		}
	}
	return none
}
