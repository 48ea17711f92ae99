//go:build unix

package screenreader

import (
	"context"
	"image"
	"slices"
	"strings"

	"descry/app/internal/display"
)

// Survey returns a window's layout, counted from an origin. It is empty if the program has no tree.
// Finding the picture at the focus takes longer, so it is asked for.
func Survey(ctx context.Context, shown display.Window, origin image.Point, findFocus bool) (layout Layout, _ error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	t, err := connect(ctx)
	if err != nil {
		return Layout{}, nil
	}
	if window, found := t.window(shown.Process, shown.Area.Sub(origin)); found {
		t.wake(window.node)
		layout = t.layout(window, findFocus)
	}
	if ctx.Err() != nil {
		return Layout{}, ErrNotAnswering
	}
	return layout, nil
}

func (t tree) layout(window frame, findFocus bool) (layout Layout) {
	// A browser's own icons, and its tabs in the background, are left out.
	const mostPages = 20
	pages := t.below(window.node, roleWebDocument, mostPages, stateShowing)
	if len(pages) == 0 {
		pages = []node{window.node}
	}
	var focused node
	if findFocus {
		focused = t.focusedPicture(window.node)
	}
	var seen []node
	for _, page := range pages {
		place := window.placer(t.bounds(page))
		view := place(t.bounds(page))
		if page != window.node {
			layout.Page = layout.Page.Union(view)
		}
		for _, found := range t.below(page, roleImage, mostPictures) {
			box := place(t.bounds(found))
			if slices.Contains(seen, found) || box.Empty() || box.Overlaps(view) && !t.is(found, stateShowing) {
				continue
			}
			seen = append(seen, found)
			layout.Pictures = append(layout.Pictures, Picture{box, box.Intersect(view), t.alt(found), found == focused})
		}
	}
	return layout
}

// alt leaves out a name that a browser made up, such as Chromium's "To get missing image descriptions".
func (t tree) alt(picture node) string {
	name := strings.TrimSpace(property[string](t, picture, "Accessible", "Name"))
	if name == "" {
		return ""
	}
	if attributes := ask[map[string]string](t, picture, atspi+"Accessible.GetAttributes"); attributes["tag"] == "img" && attributes["explicit-name"] != "true" {
		return ""
	}
	return name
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
