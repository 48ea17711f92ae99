package a11y

import (
	"image"
	"slices"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"descry/models/win32"
)

const accessibleID win32.GUID = "618736e0-3c3d-11cf-810c-00aa00389b71"

var oleacc = win32.Open("oleacc.dll")

// result is an HRESULT.
type result = uintptr

const (
	ok, none                            result = 0, 1
	notImplemented, noInterface, noSuch result = 0x80004001, 0x80004002, 0x80070057
)

// accessible is one node's IAccessible. The publisher keeps it from the collector while any client has it.
type accessible struct {
	methods *uintptr
	*Publisher
	id      uint64
	holders uintptr
}

// object returns one for the caller to release.
func (p *Publisher) object(id uint64) *accessible {
	if p.objects[id] == nil {
		p.objects[id] = &accessible{methods: &accessibleMethods[0], Publisher: p, id: id}
	}
	p.objects[id].hold()
	return p.objects[id]
}

func (a *accessible) hold() uintptr {
	a.holders++
	return a.holders
}

func (a *accessible) release() uintptr {
	if a.holders--; a.holders == 0 {
		delete(a.objects, a.id)
	}
	return a.holders
}

// accessibleMethods is in the order of IAccessible's table.
var accessibleMethods []uintptr

func init() {
	type self = *accessible
	absent := func(self) result { return notImplemented }
	for _, method := range []any{
		self.query, self.hold, self.release, absent, absent, absent, absent,
		self.parent, self.childCount, self.child,
		text(func(n Node) string { return n.Name }),
		text(func(n Node) string { return n.Value + string(n.Text) }),
		text(func(Node) string { return "" }), // description
		number(func(n Node) int64 { return roleNumbers[n.Role] }),
		number(Node.states),
		text(func(Node) string { return "" }), // help
		absent,                                // help topic
		text(func(n Node) string { return n.Key }),
		self.focus, self.selection,
		text(func(n Node) string { return map[bool]string{true: "Press"}[n.Press != nil] }),
		self.takeFocus, self.location, self.navigate, self.hit, self.press, absent, absent,
	} {
		accessibleMethods = append(accessibleMethods, windows.NewCallback(method))
	}
}

var roleNumbers = map[Role]int64{Unknown: 10, Window: 10, Panel: 20, Button: 43, CheckBox: 44, Slider: 51, Field: 42, Text: 42, Picture: 40, List: 33, Item: 34}

func (n Node) states() (bits int64) {
	const selected, focused, checked, readOnly, invisible, focusable, selectable = 0x2, 0x4, 0x10, 0x40, 0x8000, 0x100000, 0x200000
	for bit, set := range map[int64]bool{
		invisible: n.Hidden, focusable: n.Focusable, focused: n.Focused && n.Role != Window, readOnly: n.Role == Text,
		checked: n.Checked && n.Role == CheckBox, selectable: n.Role == Item, selected: n.Checked && n.Role == Item,
	} {
		if set {
			bits |= bit
		}
	}
	return bits
}

// which is how a client names a node: 0 for this one, a child's number, or the negative ID that an event gave.
type which = *ole.VARIANT

func (a *accessible) find(named which) (placed, bool) {
	id, number := a.id, int(int32(named.Val))
	switch children := a.nodes[a.id].Children; {
	case named.VT != ole.VT_I4 || number > len(children):
		return placed{}, false
	case number < 0:
		id = uint64(-number)
	case number > 0:
		id = children[number-1].ID
	}
	found, known := a.nodes[id]
	return found, known
}

func text(of func(Node) string) any {
	return func(a *accessible, named which, out **int16) result {
		found, known := a.find(named)
		if *out = nil; !known {
			return noSuch
		} else if of(found.Node) == "" {
			return none
		}
		*out = ole.SysAllocStringLen(of(found.Node))
		return ok
	}
}

func number(of func(Node) int64) any {
	return func(a *accessible, named which, out *ole.VARIANT) result {
		found, known := a.find(named)
		if *out = ole.NewVariant(ole.VT_I4, of(found.Node)); !known {
			return noSuch
		}
		return ok
	}
}

func (a *accessible) address(id uint64) uintptr { return uintptr(unsafe.Pointer(a.object(id))) }

// give answers with a node, or with none for the ID 0.
func (a *accessible) give(id uint64, out *ole.VARIANT) result {
	switch id {
	case 0:
		*out = ole.VARIANT{}
		return none
	case a.id:
		*out = ole.NewVariant(ole.VT_I4, 0)
	default:
		*out = ole.NewVariant(ole.VT_DISPATCH, int64(a.address(id)))
	}
	return ok
}

func (a *accessible) query(wanted *ole.GUID, out *uintptr) result {
	if *out = 0; *wanted != *ole.IID_IUnknown && *wanted != *ole.IID_IDispatch && windows.GUID(*wanted) != *accessibleID.Binary() {
		return noInterface
	}
	*out = a.address(a.id)
	return ok
}

func (a *accessible) parent(out *uintptr) result {
	const wholeWindow = 0
	if *out = 0; a.id == a.root {
		return oleacc.Call("CreateStdAccessibleObject", a.handle, wholeWindow, accessibleID, out)
	}
	found, known := a.nodes[a.id]
	if !known {
		return none
	}
	*out = a.address(found.parent)
	return ok
}

func (a *accessible) childCount(out *int32) result {
	*out = int32(len(a.nodes[a.id].Children))
	return ok
}

func (a *accessible) child(named which, out *uintptr) result {
	found, known := a.find(named)
	if *out = 0; !known {
		return noSuch
	}
	*out = a.address(found.ID)
	return ok
}

// deepest returns the last node, from this one down, that is wanted.
func (a *accessible) deepest(wanted func(Node) bool) (id uint64) {
	_, all := flatten(a.nodes[a.id].Node)
	for _, one := range all {
		if wanted(one.Node) {
			id = one.ID
		}
	}
	return id
}

func (a *accessible) focus(out *ole.VARIANT) result {
	return a.give(a.deepest(func(n Node) bool { return n.Focused }), out)
}

func (a *accessible) selection(out *ole.VARIANT) result {
	return a.give(a.deepest(func(n Node) bool { return n.Role == Item && n.Checked }), out)
}

func (a *accessible) corner() image.Point {
	var corner win32.Point
	win32.User.Call("ClientToScreen", a.handle, &corner)
	return corner.Point()
}

func (a *accessible) hit(x, y int32, out *ole.VARIANT) result {
	at := image.Pt(int(x), int(y)).Sub(a.corner())
	return a.give(a.deepest(func(n Node) bool { return at.In(n.Bounds) }), out)
}

func (a *accessible) location(left, top, width, height *int32, named which) result {
	found, known := a.find(named)
	box := found.Bounds.Add(a.corner())
	if *left, *top, *width, *height = int32(box.Min.X), int32(box.Min.Y), int32(box.Dx()), int32(box.Dy()); !known {
		return noSuch
	}
	return ok
}

func (a *accessible) navigate(direction int32, named which, out *ole.VARIANT) result {
	const next, previous, firstChild, lastChild = 5, 6, 7, 8
	from, _ := a.find(named)
	row, at := from.Children, map[int32]int{firstChild: 0, lastChild: len(from.Children) - 1, next: from.index + 1, previous: from.index - 1}[direction]
	if direction == next || direction == previous {
		row = a.nodes[from.parent].Children
	}
	if !slices.Contains([]int32{next, previous, firstChild, lastChild}, direction) || at < 0 || at >= len(row) {
		return a.give(0, out)
	}
	return a.give(row[at].ID, out)
}

func (a *accessible) takeFocus(flags int32, named which) result {
	const takeFocus = 1
	if found, _ := a.find(named); found.Focus != nil && flags&takeFocus != 0 {
		go found.Focus()
		return ok
	}
	return noSuch
}

func (a *accessible) press(named which) result {
	if found, _ := a.find(named); found.Press != nil {
		go found.Press()
		return ok
	}
	return noSuch
}
