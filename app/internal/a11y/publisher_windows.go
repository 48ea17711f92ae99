package a11y

import (
	"context"
	"slices"
	"sync"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"descry/app/internal/screenreader"
	"descry/models/win32"
)

// Publisher is our tree in Microsoft Active Accessibility, which Windows also offers through UI Automation. A nil one publishes nothing.
type Publisher struct {
	ctx       context.Context
	listening func() bool
	// presenting keeps texts in order.
	presenting sync.Mutex

	// The rest belongs to the window's thread, to which COM brings every call.
	handle  uint32
	root    uint64
	nodes   map[uint64]placed
	objects map[uint64]*accessible
}

// Publish follows the screen reader until ctx is done.
func Publish(ctx context.Context, _ string) *Publisher {
	return &Publisher{ctx: ctx, listening: screenreader.Follow(ctx), objects: map[uint64]*accessible{}}
}

// Running reports whether a screen reader is.
func (p *Publisher) Running() bool { return p != nil && p.listening() }

// Present has the screen reader speak some text, whichever window has the focus. It reports whether that took it.
func (p *Publisher) Present(text string) bool {
	p.presenting.Lock()
	defer p.presenting.Unlock()
	return screenreader.Present(p.ctx, text)
}

// Offer has nothing to do, since screen readers here see each key first.
func (*Publisher) Offer(KeyStroke) (taken bool) { return false }

const clientObject = -4

// Update replaces the window, and tells listeners what has changed. It is called on the window's thread.
func (p *Publisher) Update(window Node, handle uint32) {
	if p == nil || handle == 0 {
		return
	}
	if handle != p.handle {
		p.attach(handle)
	}
	before := p.nodes
	nodes, order := flatten(window)
	p.root, p.nodes = window.ID, nodes
	p.announce(before, order)
}

// attach answers a client's first question, which the toolkit would leave to Windows.
func (p *Publisher) attach(handle uint32) {
	const windowProcedure, getObject = -4, 0x3D
	_ = ole.CoInitializeEx(0, ole.COINIT_APARTMENTTHREADED) // The thread may be in one already.
	p.handle = handle
	toolkit := win32.User.Call("GetWindowLongPtrW", handle, windowProcedure)
	win32.User.Call("SetWindowLongPtrW", handle, windowProcedure, windows.NewCallback(func(window uintptr, message uint32, first, second uintptr) uintptr {
		if message != getObject || int32(second) != clientObject {
			return win32.User.Call("CallWindowProcW", toolkit, window, message, first, second)
		}
		root := p.object(p.root)
		defer root.release()
		return oleacc.Call("LresultFromObject", accessibleID, first, root)
	}))
}

// announce tells of each difference between two trees. The focus comes last, so that a listener finds all else as it should be.
func (p *Publisher) announce(before map[uint64]placed, after []placed) {
	const reorder, focus, stateChange, nameChange, valueChange = 0x8004, 0x8005, 0x800A, 0x800C, 0x800E
	notify := func(event int, id uint64) {
		win32.User.Call("NotifyWinEvent", event, p.handle, clientObject, -int32(id))
	}
	var focused placed
	for _, is := range after {
		if is.Focused && is.Role != Window {
			focused = is
		}
		was, known := before[is.ID]
		for event, changed := range map[int]bool{
			reorder:     !slices.EqualFunc(was.Children, is.Children, func(a, b Node) bool { return a.ID == b.ID }),
			stateChange: was.Checked != is.Checked, nameChange: was.Name != is.Name, valueChange: was.Value != is.Value,
		} {
			if known && changed {
				notify(event, is.ID)
			}
		}
	}
	switch was := before[focused.ID]; {
	case focused.ID == 0 || !p.nodes[p.root].Focused:
	case !was.Focused || !before[p.root].Focused:
		notify(focus, focused.ID)
	case was.Caret != focused.Caret && slices.Equal(was.Text, focused.Text) && p.Running():
		go p.Present(focused.reached(was.Caret)) // This interface has no caret for a screen reader to follow.
	}
}

// reached returns the line, word or letter to which the caret has come from somewhere else.
func (n Node) reached(from int) string {
	size := word
	if _, start, end := n.LineAt(n.Caret); from < start || from > end || from == end && n.Caret == start {
		size = line
	} else if max(from-n.Caret, n.Caret-from) == 1 {
		size = letter
	}
	start, end := n.span(n.Caret, size)
	return string(n.Text[start:end])
}
