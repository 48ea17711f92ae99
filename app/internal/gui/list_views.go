package gui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"descry/app/internal/gui/controls"
	"descry/app/internal/history"
	"descry/app/internal/narrator"
)

// results is a list of past results, above the whole text of the one that is selected.
type results struct {
	*Window
	list     *controls.List
	text     *controls.Text
	inFolder bool
	entries  []*history.Entry
}

func (w *Window) results(name string, inFolder bool) *results {
	r := &results{Window: w, list: w.group.List(name), text: w.group.Text(narrator.NameChosen, controls.Large, 3), inFolder: inFolder}
	r.list.Selected, r.list.Activated = r.showSelected, r.on(func(entry *history.Entry) {
		w.turnTo(w.views[describeView])
		w.narrator.Recall(entry)
	})
	return r
}

func (r *results) selected() *history.Entry {
	if at, some := r.list.At(); some {
		return r.entries[at]
	}
	return nil
}

func (r *results) showSelected() {
	if entry := r.selected(); entry != nil {
		r.text.SetText(narrator.Dated(entry))
	} else {
		r.text.SetText("")
	}
}

// set keeps the selection on its entry or, if that has gone, in its place.
func (r *results) set(entries []*history.Entry, summary string) {
	at, _ := r.list.At()
	if moved := slices.Index(entries, r.selected()); moved >= 0 {
		at = moved
	}
	r.entries, r.list.Summary = entries, summary
	r.list.Set(len(entries), at, func(index int) string { return narrator.Row(entries[index], r.inFolder) })
	r.showSelected()
}

func (r *results) on(act func(*history.Entry)) func() {
	return func() {
		if entry := r.selected(); entry != nil {
			act(entry)
		} else {
			r.say(narrator.NothingHere)
		}
	}
}

func (r *results) ownCommands() []controls.Command {
	return []controls.Command{
		{Name: narrator.NameRepeat, Key: control(fyne.KeyR), Do: r.on(r.narrator.Recall)},
		{Name: narrator.NameCopy, Key: control(fyne.KeyC), Do: r.on(func(entry *history.Entry) {
			r.app.Clipboard().SetContent(entry.Text)
			r.say(narrator.Copied)
		})},
	}
}

func (w *Window) folderView() *view {
	r, n := w.results(narrator.NameFolder, true), w.narrator
	var going bool
	commands := append(r.ownCommands(),
		controls.Command{Name: narrator.NameSaveCSV, Key: control(fyne.KeyS), Do: func() { n.SaveFolder(false) }},
		controls.Command{Name: narrator.NameSaveHTML, Key: controls.Key{Name: fyne.KeyS, Control: true, Shift: true}, Do: func() { n.SaveFolder(true) }},
		controls.Command{Name: narrator.NameCancelFolder, Do: n.CancelFolder, When: func() bool { return going }},
	)
	return &view{
		name: narrator.NameFolder, key: control(fyne.Key2), first: r.list, commands: commands, live: true,
		rows: []controls.Row{growing(3, r.list), growing(1, r.text), w.buttons(commands...)},
		refresh: func() {
			done, total, still := n.Folder()
			going = still
			r.set(done, narrator.FolderName(len(done), total, going))
		},
	}
}

func (w *Window) historyView() *view {
	r, n := w.results(narrator.NameHistory, false), w.narrator
	search := w.group.Field(narrator.NameSearch, func(string) { w.Canvas().Focus(r.list) })
	refresh := func() {
		found := n.History(search.Text)
		r.set(found, narrator.HistoryName(len(found)))
	}
	search.Key, search.OnChanged = control(fyne.KeyF), func(string) {
		r.set(nil, "") // so that the newest that is found is selected
		refresh()
	}
	commands := append(r.ownCommands(),
		controls.Command{Name: narrator.NameDelete, Key: controls.Key{Name: fyne.KeyDelete}, Do: r.on(n.Forget)},
		controls.Command{Name: narrator.NameClear, Do: w.confirmed(func() { n.Forget(nil) })},
	)
	v := &view{
		name: narrator.NameHistory, key: control(fyne.Key3), first: r.list, commands: commands, refresh: refresh, live: true,
		rows: []controls.Row{row(search), growing(3, r.list), growing(1, r.text), w.buttons(commands...)},
	}
	w.commands = append(w.commands, controls.Command{Name: narrator.NameSearch, Key: search.Key, Do: func() { w.focusIn(v, search) }})
	return v
}

// confirmed acts on a second press that comes soon after the first.
func (w *Window) confirmed(act func()) func() {
	var asked time.Time
	return func() {
		if time.Since(asked) > 15*time.Second {
			asked = time.Now()
			w.say(narrator.Confirm)
			return
		}
		asked = time.Time{}
		act()
	}
}
