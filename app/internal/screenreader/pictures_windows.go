package screenreader

import (
	"context"
	"image"
	"strings"
	"unsafe"

	"github.com/go-ole/go-ole"

	"descry/app/internal/display"
	"descry/models/win32"
)

// UI Automation's methods, and its types of control.
const (
	elementFromHandle, getFocusedElement, createPropertyCondition    = 6, 8, 23
	findAll, currentControlType, currentName, isOffscreen, rectangle = 6, 21, 23, 38, 43
	length, getElement                                               = 3, 4

	buttonType, linkType, imageType, documentType = 50000, 50005, 50006, 50030
)

// Enable has nothing to do, since programs build their trees when they are asked.
func Enable(context.Context) error { return nil }

// Survey returns a window's layout, counted from an origin. It is empty if the program has no tree.
// Finding the picture at the focus takes longer, so it is asked for.
func Survey(ctx context.Context, window display.Window, origin image.Point, findFocus bool) (Layout, error) {
	const class, id win32.GUID = "ff48dba4-60ef-4201-aa87-54103eef594e", "30cbe57d-d9d0-452a-ab13-7ac5ac4825ee"
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	layout, _ := win32.WithCOM(ctx, func(c *win32.Chain) Layout { // What it gave before a fault still counts.
		return automation{c, c.Create(class, id), origin}.layout(window, findFocus)
	})
	if ctx.Err() != nil {
		return Layout{}, ErrNotAnswering
	}
	return layout, nil
}

type automation struct {
	*win32.Chain
	client *win32.Object
	origin image.Point
}

func (a automation) layout(window display.Window, findFocus bool) (layout Layout) {
	top, view := a.Get(a.client, elementFromHandle, window.ID), window.Area.Sub(a.origin)
	var focused image.Rectangle
	if findFocus {
		focused = a.focusedPicture()
	}
	// A browser's own icons, and its tabs in the background, are left out.
	for _, page := range a.within(top, documentType) {
		if box := a.bounds(page); a.number(page, isOffscreen) == 0 && 2*box.Dx()*box.Dy() > view.Dx()*view.Dy() {
			top, view, layout.Page = page, box, box
			break
		}
	}
	for _, found := range a.within(top, imageType) {
		one := Picture{Box: a.bounds(found), Alt: a.alt(found)}
		if one.Focused = one.Box == focused; a.number(found, isOffscreen) == 0 {
			one.Shown = one.Box.Intersect(view)
		}
		if !one.Box.Empty() && a.Err == nil {
			layout.Pictures = append(layout.Pictures, one)
		}
	}
	return layout
}

// focusedPicture returns the place of the picture that has the focus, or is in the link that has.
func (a automation) focusedPicture() (box image.Rectangle) {
	focus := a.Get(a.client, getFocusedElement)
	switch a.number(focus, currentControlType) {
	case imageType, linkType, buttonType:
		if pictures := a.within(focus, imageType); pictures != nil {
			return a.bounds(pictures[0])
		}
	}
	return box
}

// within includes the top one itself.
func (a automation) within(top *win32.Object, controlType int64) (found []*win32.Object) {
	const controlTypeProperty, subtree = 30003, 7
	condition := a.Get(a.client, createPropertyCondition, controlTypeProperty, new(ole.NewVariant(ole.VT_I4, controlType)))
	if all := a.Get(top, findAll, subtree, condition); all != nil {
		for i := range min(mostPictures, a.number(all, length)) {
			found = append(found, a.Get(all, getElement, i))
		}
	}
	return found
}

func (a automation) number(of *win32.Object, method int) (value int32) {
	a.Do(of, method, &value)
	return value
}

func (a automation) bounds(of *win32.Object) image.Rectangle {
	var box win32.Rect
	a.Do(of, rectangle, &box)
	return box.Rectangle().Sub(a.origin)
}

// alt leaves out the name that Chromium makes up for a picture with none.
func (a automation) alt(of *win32.Object) string {
	var held *uint16
	a.Do(of, currentName, &held)
	defer ole.SysFreeString((*int16)(unsafe.Pointer(held))) //nolint:errcheck // It returns nothing.
	if name := ole.BstrToString(held); !strings.Contains(name, "missing image descriptions") {
		return strings.TrimSpace(name)
	}
	return ""
}
