//go:build unix

package a11y

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"descry/app/internal/bus"
	"descry/app/internal/display"
	"descry/app/internal/screenreader"
)

const (
	atspi    = "org.a11y.atspi."
	basePath = "/org/a11y/atspi/accessible"
	rootPath = basePath + "/root"
)

// AT-SPI alone needs these roles.
const (
	application Role = -1 - iota
	notification
	label
)

// reference is how AT-SPI names a node.
type reference struct {
	Program string
	Path    dbus.ObjectPath
}

// Publisher is our tree on AT-SPI's bus. A nil one, as when there is no such bus, publishes nothing. It is safe for concurrent use.
type Publisher struct {
	connection *dbus.Conn
	listening  func() bool

	mutex   sync.Mutex
	name    string
	desktop reference
	// The application's children are the window, and the last thing that was presented.
	window, notice Node
	nodes          map[uint64]placed
	handle         uint32
	pending        []string
}

// Publish joins the bus until ctx is done. It returns nil if there is none.
func Publish(ctx context.Context, name string) *Publisher {
	connection, err := bus.Accessibility(ctx)
	if err != nil {
		return nil
	}
	p := &Publisher{connection: connection, name: name}
	p.replace(Node{}, Node{})
	if p.export() != nil {
		return nil
	}
	joining, cancel := context.WithTimeout(ctx, bus.Deadline)
	defer cancel()
	var desktop reference
	if connection.Object(atspi+"Registry", rootPath).CallWithContext(joining, atspi+"Socket.Embed", 0, p.refer(0)).Store(&desktop) != nil {
		return nil
	}
	p.listening = screenreader.Follow(ctx)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.desktop = desktop
	return p
}

func (p *Publisher) refer(id uint64) reference {
	if id == 0 {
		return reference{p.connection.Names()[0], rootPath}
	}
	return reference{p.connection.Names()[0], dbus.ObjectPath(fmt.Sprint(basePath, "/", id))}
}

// Running reports whether a screen reader is.
func (p *Publisher) Running() bool { return p != nil && p.listening() }

// Update replaces the window, and tells listeners what has changed.
func (p *Publisher) Update(window Node, handle uint32) {
	if p != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.handle = handle
		p.replace(window, p.notice)
	}
}

// corner says where the window is now, since the toolkit is not told when it moves.
func (p *Publisher) corner() image.Point {
	p.mutex.Lock()
	handle := p.handle
	p.mutex.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	corner, _ := display.With(ctx, func(server *display.Connection) (image.Point, error) { return server.Corner(handle), nil }) // With no server, places count from the window.
	return corner
}

// Present has the screen reader speak and braille some text, whichever window has the focus.
// Texts that come together are joined, since each would replace the last on a braille display.
func (p *Publisher) Present(text string) (taken bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.pending = append(p.pending, text); len(p.pending) > 1 {
		return true
	}
	time.AfterFunc(60*time.Millisecond, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		// Orca 43 ignores announcements, and brailles a notification only if its text is in a label.
		id := NewIDs(2)
		p.replace(p.window, Node{ID: id, Role: notification, Children: []Node{{ID: id + 1, Role: label, Name: strings.Join(p.pending, " ")}}})
		p.emit(id, "Object.StateChanged", "showing", 1, 0, int32(0))
		p.pending = nil
	})
	return true
}

// replace is called under the lock.
func (p *Publisher) replace(window, notice Node) {
	before := p.nodes
	nodes, order := flatten(Node{Role: application, Name: p.name, Children: slices.DeleteFunc([]Node{window, notice}, func(n Node) bool { return n.ID == 0 })})
	p.window, p.notice, p.nodes = window, notice, nodes
	// A listener keeps its last few nodes to look at, so those that have just gone stay for one more round.
	for id, gone := range before {
		if _, stays := p.nodes[id]; !stays && gone.index >= 0 {
			gone.index, gone.Focused = -1, false
			p.nodes[id] = gone
		}
	}
	p.announce(before, order)
}
