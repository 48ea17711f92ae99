//go:build unix

package a11y

import (
	"slices"

	"github.com/godbus/dbus/v5"
)

func (p *Publisher) emit(id uint64, event, detail string, first, second int, data any) {
	// If the bus has gone, so have the listeners.
	_ = p.connection.Emit(p.refer(id).Path, atspi+"Event."+event, detail, int32(first), int32(second), dbus.MakeVariant(data), map[string]dbus.Variant{})
}

func (p *Publisher) emitState(id uint64, state string, was, is bool) {
	if was != is {
		p.emit(id, "Object.StateChanged", state, map[bool]int{true: 1}[is], 0, int32(0))
	}
}

// announce tells of each difference between two trees. The focus comes last, so that a listener finds all else as it should be.
func (p *Publisher) announce(before map[uint64]placed, after []placed) {
	for id, was := range before {
		if was.Role != Window && !p.nodes[id].Focused {
			p.emitState(id, "focused", was.Focused, false)
		}
	}
	var activated bool
	for _, is := range after {
		was, known := before[is.ID]
		if known {
			p.announceChildren(was.Node, is.Node)
			p.announceContent(was.Node, is.Node)
		}
		if is.Role == Window && was.Focused != is.Focused {
			activated = is.Focused
			p.emitState(is.ID, "active", was.Focused, is.Focused)
			p.emit(is.ID, map[bool]string{true: "Window.Activate", false: "Window.Deactivate"}[is.Focused], "", 0, 0, "")
		}
	}
	for _, is := range after {
		if is.Role != Window && is.Focused {
			p.emitState(is.ID, "focused", before[is.ID].Focused && !activated, true) // A listener forgets the focus of a window that is not active.
		}
	}
}

func (p *Publisher) announceChildren(was, is Node) {
	only := func(detail string, these, others []Node) {
		for i, child := range these {
			if !slices.ContainsFunc(others, func(other Node) bool { return other.ID == child.ID }) {
				p.emit(is.ID, "Object.ChildrenChanged", detail, i, 0, p.refer(child.ID))
			}
		}
	}
	only("remove", was.Children, is.Children)
	only("add", is.Children, was.Children)
}

func (p *Publisher) announceContent(was, is Node) {
	p.emitState(is.ID, "showing", !was.Hidden, !is.Hidden)
	p.emitState(is.ID, map[bool]string{true: "selected", false: "checked"}[is.Role == Item], was.Checked, is.Checked)
	if was.Name != is.Name {
		p.emit(is.ID, "Object.PropertyChange", "accessible-name", 0, 0, valid(is.Name))
	}
	if was.Value != is.Value {
		p.emit(is.ID, "Object.PropertyChange", "accessible-value", 0, 0, float64(is.Index))
	}
	// A new result is presented once, and is not told of here as well.
	same := slices.Equal(was.Text, is.Text)
	if !same && is.Role == Field {
		at, removed, added := Edit(was.Text, is.Text)
		if len(removed) > 0 {
			p.emit(is.ID, "Object.TextChanged", "delete", at, len(removed), string(removed))
		}
		if len(added) > 0 {
			p.emit(is.ID, "Object.TextChanged", "insert", at, len(added), string(added))
		}
	}
	if was.Caret != is.Caret && (same || is.Role == Field || is.Caret > 0) { // New text puts it at the start, so anywhere else is the user's move.
		p.emit(is.ID, "Object.TextCaretMoved", "", is.Caret, 0, int32(0))
	}
}
