//go:build unix

package screenreader

import (
	"context"
	"image"
	"time"

	"github.com/godbus/dbus/v5"

	"descry/app/internal/bus"
)

const atspi = "org.a11y.atspi."

// AT-SPI's numbers for roles and states.
const (
	roleImage       = 27
	roleWebDocument = 95

	stateActive  = 1
	stateFocused = 12
	stateShowing = 25
)

// node is an object in some program's tree.
type node struct {
	Program string
	Path    dbus.ObjectPath
}

// tree is a connection to the accessibility bus. A question that fails gets an
// empty answer, since programs support different parts and change as they are read.
type tree struct {
	ctx        context.Context
	connection *dbus.Conn
}

func connect(ctx context.Context) (tree, error) {
	connection, err := bus.Accessibility(ctx)
	return tree{ctx, connection}, err
}

// Enable asks programs to publish their trees, as a screen reader does. Browsers heed it only when they start.
func Enable(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, bus.Deadline)
	defer cancel()
	session, err := bus.Session(ctx)
	if err != nil {
		return err
	}
	return session.Object("org.a11y.Bus", "/org/a11y/bus").CallWithContext(ctx, "org.freedesktop.DBus.Properties.Set", 0, "org.a11y.Status", "IsEnabled", dbus.MakeVariant(true)).Err
}

func ask[T any](t tree, of node, method string, arguments ...any) (answer T) {
	_ = t.connection.Object(of.Program, of.Path).CallWithContext(t.ctx, method, 0, arguments...).Store(&answer)
	return answer
}

func property[T any](t tree, of node, group, name string) T {
	value, _ := ask[dbus.Variant](t, of, "org.freedesktop.DBus.Properties.Get", atspi+group, name).Value().(T)
	return value
}

func (t tree) children(of node) []node { return ask[[]node](t, of, atspi+"Accessible.GetChildren") }

func (t tree) is(of node, state uint) bool {
	return append(ask[[]uint32](t, of, atspi+"Accessible.GetState"), 0)[0]&(1<<state) != 0
}

func (t tree) bounds(of node) image.Rectangle {
	const onScreen = uint32(0)
	box := ask[struct{ X, Y, Width, Height int32 }](t, of, atspi+"Component.GetExtents", onScreen)
	return image.Rect(0, 0, int(max(0, box.Width)), int(max(0, box.Height))).Add(image.Pt(int(box.X), int(box.Y)))
}

// anyRole matches every role.
const anyRole = -1

// below returns nodes in the order of the page, up to a limit. The program does the search, which is far quicker than a walk.
func (t tree) below(top node, role, most int, states ...uint) []node {
	const all, anyOf, canonical = 1, 2, uint32(1)
	rule := struct {
		States         []int32
		StateMatch     int32
		Attributes     map[string]string
		AttributeMatch int32
		Roles          []int32
		RoleMatch      int32
		Interfaces     []string
		InterfaceMatch int32
		Invert         bool
	}{States: make([]int32, 2), StateMatch: all, AttributeMatch: all, Roles: make([]int32, 4), RoleMatch: anyOf, InterfaceMatch: all}
	if role != anyRole {
		rule.Roles[role/32] = 1 << (role % 32)
	}
	for _, state := range states {
		rule.States[0] |= 1 << state
	}
	return ask[[]node](t, top, atspi+"Collection.GetMatches", rule, canonical, int32(most), true)
}

// wake has Chromium build its tree, which it does only when asked what a screen reader would ask.
func (t tree) wake(window node) {
	if len(t.below(window, anyRole, 1)) > 0 {
		return
	}
	ask[any](t, window, atspi+"Accessible.GetAttributes")
	ask[any](t, window, atspi+"Accessible.GetRelationSet")
	if len(t.below(window, anyRole, 1)) == 0 {
		return
	}
	for range 20 { // The page follows from another process.
		if pages := t.below(window, roleWebDocument, 1, stateShowing); len(pages) > 0 && len(t.children(pages[0])) > 0 {
			return
		}
		time.Sleep(40 * time.Millisecond)
	}
}

// windows returns a process's windows. Only the bus is asked about the other programs, any of which may have hung.
func (t tree) windows(process uint32) (found []node) {
	for _, program := range t.children(node{atspi + "Registry", "/org/a11y/atspi/accessible/root"}) {
		if t.process(program.Program) == process {
			found = append(found, t.children(program)...)
		}
	}
	return found
}

func (t tree) process(program string) uint32 {
	return ask[uint32](t, node{"org.freedesktop.DBus", "/org/freedesktop/DBus"}, "org.freedesktop.DBus.GetConnectionUnixProcessID", program)
}
