// Package gui is the window. It passes requests to a narrator, and shows what comes back.
package gui

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"

	"descry/app/internal/a11y"
	"descry/app/internal/gui/controls"
	"descry/app/internal/narrator"
	"descry/app/internal/settings"
)

// Window has several views, and shows one at a time.
type Window struct {
	fyne.Window
	// Quitting, if set, is called once the toolkit has been told to quit.
	Quitting func()

	app      fyne.App
	narrator *narrator.Narrator
	tree     *a11y.Publisher
	group    *controls.Group
	backlog  backlog

	views    []*view
	current  *view
	commands []controls.Command
	status   *controls.Text

	describing describing
	choices    choices
	panel      panel

	id                                            uint64
	choosing, showing, dozing, inFront, publishes bool
	// leave is nil unless a review is under way.
	leave func()
}

// view is one page of the window.
type view struct {
	id   uint64
	name string
	key  controls.Key
	tab  *controls.Button
	rows []controls.Row
	// first gets the focus.
	first controls.Control
	// commands apply in this view alone, and come before the window's.
	commands []controls.Command
	// refresh, if set, is called when it is shown and, if it is live, whenever a list changes.
	refresh func()
	live    bool
	// takes, if set, gets the files that are dropped or chosen here, which are otherwise described.
	takes func(paths []string)
}

// The places of the views.
const (
	describeView = iota
	folderView
	historyView
	settingsView
	teachView
	trainView
	menuView
)

// New makes the window, and a narrator that reports to it. The caller starts and closes that. The tree may be nil.
func New(app fyne.App, config narrator.Config, tree *a11y.Publisher) (*Window, *narrator.Narrator) {
	app.Settings().SetTheme(lookOf(config.Settings))
	w := &Window{app: app, tree: tree, id: a11y.NewIDs(1), Window: app.NewWindow(app.Metadata().Name)}
	config.View = relay{w}
	n := narrator.New(config)
	w.narrator, w.group = n, &controls.Group{
		Canvas: w.Canvas(), Changed: w.publishSoon,
		Offer: func(key a11y.KeyStroke) bool {
			w.backlog.clear()
			return tree.Offer(key)
		},
		Commands: func() []controls.Command { return w.available(w.current) },
		Focused:  func(control controls.Control) { n.Echo(narrator.Focused(controls.Describe(control))) },
		Altered:  func(control controls.Control) { n.Echo(narrator.Value(controls.Describe(control))) },
		Passed:   func(text string) { n.Echo(narrator.Spelled(text)) },
	}
	w.status = w.group.Text(narrator.NameStatus, controls.Plain, 2)
	w.views = []*view{w.describeView(), w.folderView(), w.historyView(), w.settingsView(), w.teachView(), w.trainView(), w.menuView()}
	for _, one := range w.views {
		one.id, one.tab = a11y.NewIDs(1), w.group.Button(controls.Command{Name: one.name, Key: one.key, Do: func() { w.visit(one) }})
		w.commands = append(w.commands, one.tab.Command)
	}
	w.commands = append(w.commands, w.windowCommands()...)
	w.SetPadded(false)
	w.turnTo(w.views[0])
	w.adopt(config.Settings)
	w.Resize(fyne.NewSize(1000, 740))
	w.SetMaster()
	w.SetOnDropped(func(_ fyne.Position, items []fyne.URI) {
		paths := make([]string, len(items))
		for i, item := range items {
			paths[i] = item.Path()
		}
		w.take(paths)
	})
	app.Lifecycle().SetOnEnteredForeground(func() {
		w.inFront = true
		w.publishSoon()
		n.SeekPermission()
	})
	app.Lifecycle().SetOnExitedForeground(func() {
		w.inFront = false
		w.publishSoon()
	})
	return w, n
}

func control(name fyne.KeyName) controls.Key { return controls.Key{Name: name, Control: true} }

func (w *Window) windowCommands() []controls.Command {
	resize := func(steps int) func() {
		return func() {
			size := settings.Step(settings.TextSizes, w.narrator.Settings().TextSize, steps)
			w.narrator.Change(func(s *settings.Settings) { s.TextSize = size })
			w.narrator.Announce(narrator.Percent(size))
		}
	}
	return []controls.Command{
		{Name: narrator.NameSlower, Key: control(fyne.KeyDown), Do: func() { w.narrator.ChangeRate(-1) }},
		{Name: narrator.NameFaster, Key: control(fyne.KeyUp), Do: func() { w.narrator.ChangeRate(1) }},
		{Name: narrator.NameLarger, Key: control(fyne.KeyEqual), Do: resize(1)},
		{Name: narrator.NameSmaller, Key: control(fyne.KeyMinus), Do: resize(-1)},
		{Name: narrator.NameHelp, Key: controls.Key{Name: fyne.KeyF1}, Do: w.help},
		{Name: narrator.NameQuit, Key: control(fyne.KeyQ), Do: w.quit},
	}
}

// turnTo shows a view, and says nothing.
func (w *Window) turnTo(wanted *view) {
	if wanted.refresh != nil {
		wanted.refresh()
	}
	if w.current != wanted {
		w.current = wanted
		var tabs controls.Row
		for _, one := range w.views {
			one.tab.Marked, tabs.Controls = one == wanted, append(tabs.Controls, one.tab)
		}
		w.Canvas().Unfocus()
		w.SetContent(controls.NewPage(slices.Concat([]controls.Row{tabs}, wanted.rows, []controls.Row{row(w.status)})...))
		w.arrange()
		w.group.FocusQuietly(wanted.first)
	}
}

// focusIn goes to a control in some view, and says only the control.
func (w *Window) focusIn(wanted *view, target controls.Control) {
	w.turnTo(wanted)
	w.group.FocusQuietly(target)
	w.narrator.Echo(narrator.Focused(controls.Describe(target)))
}

// visit is the user's going to a view.
func (w *Window) visit(wanted *view) {
	w.turnTo(wanted)
	w.group.FocusQuietly(wanted.first)
	w.narrator.Echo(narrator.Arrived(wanted.name, controls.Describe(wanted.first)))
}

// arrange shows the buttons whose commands apply, and makes room for them.
func (w *Window) arrange() {
	for _, one := range w.current.rows {
		for _, part := range one.Controls {
			if button, is := part.(*controls.Button); is {
				if button.Hidden = !button.Command.Applies(); button.Hidden && w.group.Last() == button {
					w.group.FocusQuietly(w.current.first)
				}
			}
		}
	}
	if page, is := w.Content().(*controls.Page); is {
		page.Arrange()
	}
	w.publishSoon()
}

func row(all ...controls.Control) controls.Row { return controls.Row{Controls: all} }

func growing(share float32, all ...controls.Control) controls.Row {
	return controls.Row{Controls: all, Grow: share}
}

func (w *Window) buttons(commands ...controls.Command) (buttons controls.Row) {
	for _, command := range commands {
		buttons.Controls = append(buttons.Controls, w.group.Button(command))
	}
	return buttons
}

// say shows a message too, for someone who reads.
func (w *Window) say(text string) {
	w.status.SetText(text)
	w.narrator.Announce(text)
}

// publishSoon publishes once for all the changes that one event makes.
func (w *Window) publishSoon() {
	if w.tree == nil || w.publishes {
		return
	}
	w.publishes = true
	w.backlog.add(func() {
		w.publishes = false
		var whole image.Rectangle
		whole.Max.X, whole.Max.Y = w.Canvas().PixelCoordinateForPosition(fyne.NewPos(w.Canvas().Size().Components()))
		w.tree.Update(a11y.Node{
			ID: w.id, Role: a11y.Window, Name: w.Title(), Bounds: whole, Hidden: !w.showing, Focused: w.showing && w.inFront,
			Children: []a11y.Node{{ID: w.current.id, Role: a11y.Panel, Name: w.current.name, Bounds: whole, Children: w.group.Tree()}},
		}, w.handle())
	})
}
