package gui

import (
	"slices"

	"fyne.io/fyne/v2"

	"descry/app/internal/gui/controls"
	"descry/app/internal/narrator"
)

// available returns the commands that can be given in a view. One of the view's own hides the window's with that key.
func (w *Window) available(in *view) (commands []controls.Command) {
	for _, one := range slices.Concat(in.commands, w.commands) {
		if one.Applies() && (one.Key.Name == "" || !slices.ContainsFunc(commands, func(other controls.Command) bool { return other.Key == one.Key })) {
			commands = append(commands, one)
		}
	}
	return commands
}

// menuView is a list, since the toolkit's own menus can be neither enlarged nor read out.
func (w *Window) menuView() *view {
	v, list := &view{name: narrator.NameMenu, key: controls.Key{Name: fyne.KeyF10}}, w.group.List(narrator.NameCommands)
	v.first, v.rows, v.refresh = list, []controls.Row{growing(1, list)}, func() {
		if w.current == v {
			return
		}
		from, commands := w.current, slices.DeleteFunc(w.available(w.current), func(c controls.Command) bool { return c.Key == v.key })
		list.Set(len(commands), 0, func(index int) string { return narrator.WithKey(commands[index].Name, commands[index].Key.String()) })
		list.Activated = func() {
			at, _ := list.At()
			w.turnTo(from)
			commands[at].Do()
		}
	}
	return v
}

// help says the keys of this view, and leaves those of the whole window to the menu.
func (w *Window) help() {
	var keys []string
	commands := w.current.commands
	if w.current == w.views[describeView] {
		commands = w.commands
	}
	for _, one := range commands {
		if one.Applies() && one.Key.Name != "" {
			keys = append(keys, narrator.WithKey(one.Name, one.Key.String()))
		}
	}
	w.say(narrator.Help(w.current.name, controls.Describe(w.group.Last()), keys))
}
