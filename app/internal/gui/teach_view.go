package gui

import (
	"fyne.io/fyne/v2"

	"descry/app/internal/gui/controls"
	"descry/app/internal/narrator"
)

// teaching is the view of names and corrections.
type teaching struct {
	*Window
	learned             narrator.Learned
	things, corrections *controls.List
}

// on returns a function that acts on a list's selected row.
func (t *teaching) on(list *controls.List, act func(at int)) func() {
	return func() {
		if at, some := list.At(); some {
			act(at)
		} else {
			t.say(narrator.NothingHere)
		}
	}
}

func (t *teaching) onThing(act func(name string)) func() {
	return t.on(t.things, func(at int) { act(t.learned.Book.Things[at].Name) })
}

func (t *teaching) refresh() {
	t.learned = t.narrator.Learned()
	all, fixes := t.learned.Book.Things, t.learned.Corrections
	thingAt, _ := t.things.At()
	fixAt, _ := t.corrections.At()
	t.things.Summary, t.corrections.Summary = narrator.ThingsName(len(all)), narrator.CorrectionsName(len(fixes))
	t.things.Set(len(all), thingAt, func(at int) string { return narrator.Thing(all[at]) })
	t.corrections.Set(len(fixes), fixAt, func(at int) string { return narrator.Correction(fixes[at]) })
}

func (t *teaching) deny() {
	selected := ""
	if at, some := t.things.At(); some {
		selected = t.learned.Book.Things[at].Name
	}
	t.narrator.Deny(selected)
}

func (w *Window) teachView() *view {
	g, n := w.group, w.narrator
	t := &teaching{Window: w, things: g.List(narrator.NameThings), corrections: g.List(narrator.NameCorrections)}
	// The name stays, for the thing's next photo.
	name := g.Field(narrator.NameThing, func(text string) { n.Teach(text, nil) })
	v := &view{name: narrator.NameTeach, key: control(fyne.Key5), first: name, refresh: t.refresh, live: true, takes: func(paths []string) { n.Teach(name.Text, paths) }}
	correction := g.Field(narrator.NameCorrect, nil)
	correction.OnSubmitted = func(text string) {
		if n.Correct(text) {
			correction.SetText("")
		}
	}
	name.Key, correction.Key = control(fyne.KeyG), control(fyne.KeyU)
	t.things.Activated = t.onThing(func(name string) { n.Teach(name, nil) })
	t.corrections.Activated = t.on(t.corrections, func(at int) { w.say(narrator.Correction(t.learned.Corrections[at])) })

	teach := controls.Command{Name: narrator.NameTeachThis, Key: name.Key, Do: func() {
		w.focusIn(v, name)
		name.Entry.TypedShortcut(&fyne.ShortcutSelectAll{}) // so that typing replaces the last name
	}}
	deny := controls.Command{Name: narrator.NameDeny, Key: control(fyne.KeyJ), Do: t.deny}
	correct := controls.Command{Name: narrator.NameCorrect, Key: correction.Key, Do: func() { w.focusIn(v, correction) }}
	rename := controls.Command{Name: narrator.NameRename, Key: controls.Key{Name: fyne.KeyF2}, Do: t.onThing(func(old string) { n.Rename(old, name.Text) })}
	unlearn := controls.Command{Name: narrator.NameUnlearn, Do: w.confirmed(t.onThing(n.Unlearn))}
	uncorrect := controls.Command{Name: narrator.NameUncorrect, Do: w.confirmed(t.on(t.corrections, func(at int) { n.Uncorrect(t.learned.Corrections[at]) }))}
	backUp := controls.Command{Name: narrator.NameBackUp, Key: control(fyne.KeyS), Do: n.BackUp}
	byKey := func(command controls.Command, list *controls.List) controls.Command {
		command.Key, command.When = controls.Key{Name: fyne.KeyDelete}, func() bool { return g.Last() == list }
		return command
	}
	w.commands = append(w.commands, teach, deny, correct)
	v.commands = []controls.Command{teach, deny, correct, rename, byKey(unlearn, t.things), byKey(uncorrect, t.corrections), backUp}
	v.rows = []controls.Row{
		row(name, w.pathField(narrator.NamePhotos, v.takes)), growing(1, t.things), w.buttons(deny, rename, unlearn),
		row(correction), growing(1, t.corrections),
		row(g.Button(uncorrect), g.Button(backUp), w.pathField(narrator.NameRestore, func(paths []string) { n.Restore(paths[0]) })),
	}
	return v
}
