//go:build unix

package a11y

import (
	"errors"
	"fmt"
	"image"
	"path"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

// AT-SPI's numbers.
var roleNumbers = map[Role]uint32{
	Unknown: 67, Window: 23, Panel: 39, Button: 43, CheckBox: 7, Slider: 51, Field: 79, Text: 61, Picture: 27, List: 98, Item: 32,
	application: 75, notification: 101, label: 29,
}

func (n Node) states() []uint32 {
	const active, checked, editable, enabled, focusable, focused, multiLine, selectable, selected, sensitive, showing, singleLine, visible, checkable, readOnly = 1, 4, 7, 8, 11, 12, 17, 22, 23, 24, 25, 26, 30, 41, 43
	var bits uint64
	for bit, set := range map[int]bool{
		enabled: true, sensitive: true, showing: !n.Hidden, visible: !n.Hidden, focusable: n.Focusable,
		active: n.Focused && n.Role == Window, focused: n.Focused && n.Role != Window,
		checkable: n.Role == CheckBox, checked: n.Checked && n.Role == CheckBox, selectable: n.Role == Item, selected: n.Checked && n.Role == Item,
		editable: n.Role == Field, singleLine: n.Role == Field, multiLine: n.Role == Text, readOnly: n.Role == Text,
	} {
		if set {
			bits |= 1 << bit
		}
	}
	return []uint32{uint32(bits), uint32(bits >> 32)}
}

func (n Node) interfaces() (names []string) {
	for name, has := range map[string]bool{
		"Accessible": true, "Application": n.Role == application, "Component": n.Role != application,
		"Action": n.Press != nil, "Value": n.Role == Slider, "Text": n.Role == Text || n.Role == Field,
	} {
		if has {
			names = append(names, atspi+name)
		}
	}
	return names
}

// at returns the node that a message is for. One that has gone is empty and hidden.
func (p *Publisher) at(message dbus.Message) placed {
	target, _ := message.Headers[dbus.FieldPath].Value().(dbus.ObjectPath)
	id, _ := strconv.ParseUint(path.Base(string(target)), 10, 64) // The root is 0.
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if found, known := p.nodes[id]; known {
		return found
	}
	return placed{Node: Node{Hidden: true}, index: -1}
}

type (
	message = dbus.Message
	fault   = *dbus.Error
	box     struct{ X, Y, Width, Height int32 }
)

func (p *Publisher) box(bounds image.Rectangle, coordinates uint32) box {
	const onScreen = 0
	if coordinates == onScreen {
		bounds = bounds.Add(p.corner())
	}
	return box{int32(bounds.Min.X), int32(bounds.Min.Y), int32(bounds.Dx()), int32(bounds.Dy())}
}

func (p *Publisher) export() (err error) {
	for name, methods := range map[string]map[string]any{
		atspi + "Accessible": p.accessible(), atspi + "Component": p.component(), atspi + "Action": p.action(), atspi + "Text": p.text(),
		"org.freedesktop.DBus.Properties": {
			"GetAll": func(m message, _ string) (map[string]dbus.Variant, fault) { return p.properties(m), nil },
			"Set":    func(_, _ string, _ dbus.Variant) fault { return nil }, // The registry sets an ID that we have no use for.
			"Get": func(m message, _, name string) (dbus.Variant, fault) {
				if value, has := p.properties(m)[name]; has {
					return value, nil
				}
				return dbus.Variant{}, dbus.NewError("org.freedesktop.DBus.Error.UnknownProperty", nil)
			},
		},
	} {
		err = errors.Join(err, p.connection.ExportSubtreeMethodTable(methods, basePath, name))
	}
	return err
}

// valid keeps a file's name from breaking the connection, as D-Bus does on bad text.
func valid(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}

func (p *Publisher) properties(m message) map[string]dbus.Variant {
	n, all := p.at(m), map[string]dbus.Variant{}
	parent := p.refer(n.parent)
	if p.mutex.Lock(); n.Role == application && p.desktop.Path != "" {
		parent = p.desktop
	}
	p.mutex.Unlock()
	for name, value := range map[string]any{
		"Name": valid(n.Name), "Description": n.Key, "Parent": parent, "ChildCount": int32(len(n.Children)), "Locale": "en", "AccessibleId": "", "HelpText": "",
		"ToolkitName": "Fyne", "Version": "2", "AtspiVersion": "2.1", "Id": int32(0),
		"NActions": int32(1), "CharacterCount": int32(len(n.Text)), "CaretOffset": int32(n.Caret),
		"CurrentValue": float64(n.Index), "MinimumValue": 0.0, "MaximumValue": float64(n.Count - 1), "MinimumIncrement": 1.0, "Text": valid(n.Value),
	} {
		all[name] = dbus.MakeVariant(value)
	}
	return all
}

func (p *Publisher) nothing() reference {
	return reference{p.connection.Names()[0], "/org/a11y/atspi/null"}
}

func (p *Publisher) accessible() map[string]any {
	type relation struct {
		Kind    uint32
		Targets []reference
	}
	return map[string]any{
		"GetRole":          func(m message) (uint32, fault) { return roleNumbers[p.at(m).Role], nil },
		"GetState":         func(m message) ([]uint32, fault) { return p.at(m).states(), nil },
		"GetInterfaces":    func(m message) ([]string, fault) { return p.at(m).interfaces(), nil },
		"GetIndexInParent": func(m message) (int32, fault) { return int32(p.at(m).index), nil },
		"GetApplication":   func() (reference, fault) { return p.refer(0), nil },
		"GetRelationSet":   func() ([]relation, fault) { return nil, nil },
		"GetChildren": func(m message) (children []reference, _ fault) {
			for _, child := range p.at(m).Children {
				children = append(children, p.refer(child.ID))
			}
			return children, nil
		},
		"GetChildAtIndex": func(m message, index int32) (reference, fault) {
			if children := p.at(m).Children; index >= 0 && int(index) < len(children) {
				return p.refer(children[index].ID), nil
			}
			return p.nothing(), nil
		},
		"GetAttributes": func(m message) (map[string]string, fault) {
			n, attributes := p.at(m), map[string]string{"toolkit": "Fyne"}
			switch n.Role {
			case Slider:
				attributes["valuetext"] = valid(n.Value)
			case Item:
				attributes["posinset"], attributes["setsize"] = fmt.Sprint(n.Index+1), fmt.Sprint(n.Count)
			default:
			}
			return attributes, nil
		},
	}
}

func call(act func()) (bool, fault) {
	if act != nil {
		act()
	}
	return act != nil, nil
}

func (p *Publisher) component() map[string]any {
	holds := func(n Node, x, y int32, coordinates uint32) bool {
		b := p.box(n.Bounds, coordinates)
		return b.X <= x && x < b.X+b.Width && b.Y <= y && y < b.Y+b.Height
	}
	return map[string]any{
		"GetExtents": func(m message, coordinates uint32) (box, fault) { return p.box(p.at(m).Bounds, coordinates), nil },
		"GrabFocus":  func(m message) (bool, fault) { return call(p.at(m).Focus) },
		"Contains": func(m message, x, y int32, coordinates uint32) (bool, fault) {
			return holds(p.at(m).Node, x, y, coordinates), nil
		},
		"GetPosition": func(m message, coordinates uint32) (x, y int32, _ fault) {
			b := p.box(p.at(m).Bounds, coordinates)
			return b.X, b.Y, nil
		},
		"GetSize": func(m message) (width, height int32, _ fault) {
			size := p.at(m).Bounds.Size()
			return int32(size.X), int32(size.Y), nil
		},
		"GetAccessibleAtPoint": func(m message, x, y int32, coordinates uint32) (reference, fault) {
			for _, child := range p.at(m).Children {
				if holds(child, x, y, coordinates) {
					return p.refer(child.ID), nil
				}
			}
			return p.nothing(), nil
		},
	}
}

func (p *Publisher) action() map[string]any {
	says := func(text string) func(int32) (string, fault) { return func(int32) (string, fault) { return text, nil } }
	return map[string]any{
		"GetName": says("click"), "GetLocalizedName": says("click"), "GetDescription": says(""), "GetKeyBinding": says(""),
		"DoAction": func(m message, _ int32) (bool, fault) { return call(p.at(m).Press) },
	}
}
