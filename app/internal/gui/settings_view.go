package gui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"descry/app/internal/action"
	"descry/app/internal/autostart"
	"descry/app/internal/gui/controls"
	"descry/app/internal/hotkey"
	"descry/app/internal/narrator"
	"descry/app/internal/settings"
	"descry/speech"
)

// choices is the view of the settings.
type choices struct {
	offers narrator.Offers
	// shows has a function for each control, which sets it from the settings.
	shows []func(settings.Settings)
}

// choose makes a control for one setting. A stored value that is not on offer is added to those that are.
func choose[T comparable](w *Window, name string, field func(*settings.Settings) *T, offered func() []T, word func(T) string) controls.Control {
	var values []T
	choice := w.group.Choice(name, func(index int) {
		value := values[index]
		w.narrator.Change(func(s *settings.Settings) { *field(s) = value })
	})
	w.choices.shows = append(w.choices.shows, func(s settings.Settings) {
		if values = slices.Clone(offered()); !slices.Contains(values, *field(&s)) {
			values = append(values, *field(&s))
		}
		var words []string
		for _, value := range values {
			words = append(words, word(value))
		}
		choice.Set(words, slices.Index(values, *field(&s)))
	})
	return choice
}

func (w *Window) toggle(name string, field func(*settings.Settings) *bool) controls.Control {
	box := w.group.CheckBox(name, func(on bool) { w.narrator.Change(func(s *settings.Settings) { *field(s) = on }) })
	w.choices.shows = append(w.choices.shows, func(s settings.Settings) { box.SetOn(*field(&s)) })
	return box
}

func fixed[T any](values []T) func() []T { return func() []T { return values } }

func (w *Window) settingsView() *view {
	type s = settings.Settings
	offers, n := &w.choices.offers, w.narrator
	login := w.group.CheckBox(narrator.NameLogin, w.setLogin)
	w.choices.shows = append(w.choices.shows, func(s) { login.SetOn(autostart.On()) })
	all := row(
		choose(w, narrator.NameVoice, func(s *s) *string { return &s.Voice }, func() []string { return offers.Voices }, narrator.VoiceName),
		choose(w, narrator.NameRate, func(s *s) *speech.Rate { return &s.Rate }, fixed(settings.Rates), func(rate speech.Rate) string { return fmt.Sprint(rate) }),
		choose(w, narrator.NameVolume, func(s *s) *int { return &s.Volume }, fixed(settings.Volumes), narrator.Percent),
		w.toggle(narrator.NameSelfVoice, func(s *s) *bool { return &s.SelfVoice }),
		choose(w, narrator.NameTextSize, func(s *s) *int { return &s.TextSize }, fixed(settings.TextSizes), narrator.Percent),
		choose(w, narrator.NameTheme, func(s *s) *settings.Theme { return &s.Theme }, fixed(settings.Themes), narrator.ThemeName),
		w.toggle(narrator.NamePanel, func(s *s) *bool { return &s.Panel }),
		w.toggle(narrator.NameDetail, func(s *s) *bool { return &s.FullDetail }),
		choose(w, narrator.NameModel, func(s *s) *string { return &s.Model }, func() []string { return offers.Models }, narrator.Printable),
		choose(w, narrator.NameDevice, func(s *s) *string { return &s.Device }, func() []string { return offers.Devices }, narrator.DeviceName),
		choose(w, narrator.NameKeeping, func(s *s) *settings.Keeping { return &s.History }, fixed(settings.Keepings), narrator.KeepingName),
		login,
	)
	doctor := controls.Command{Name: narrator.NameDoctor, Key: controls.Key{Name: fyne.KeyF8}, Do: func() {
		w.turnTo(w.views[describeView])
		n.Examine()
	}}
	reset := controls.Command{Name: narrator.NameReset, Do: w.confirmed(n.Reset)}
	w.commands = append(w.commands, doctor)
	return &view{
		name: narrator.NameSettings, key: control(fyne.Key4), first: all.Controls[0], commands: []controls.Command{reset, doctor},
		rows: slices.Concat([]controls.Row{all}, w.keyRows(), []controls.Row{w.buttons(doctor, reset)}),
		refresh: func() {
			go func() {
				found := n.Offers(context.Background())
				fyne.Do(func() {
					*offers = found
					w.adopt(n.Settings())
				})
			}()
		},
	}
}

// keyRows has a choice of action, and a field for its new key.
func (w *Window) keyRows() []controls.Row {
	at := 0
	actions := w.group.Choice(narrator.NameAction, func(index int) { at = index })
	w.choices.shows = append(w.choices.shows, func(s settings.Settings) {
		var words []string
		for _, act := range action.All() {
			words = append(words, narrator.KeyOf(act, hotkey.Changed(s.Keys)[act]))
		}
		actions.Set(words, at)
	})
	field := w.group.Field(narrator.NameNewKey, nil)
	field.OnSubmitted = func(text string) {
		var changes hotkey.Bindings
		key, err := hotkey.Parse(text)
		if err == nil {
			changes, err = w.narrator.Settings().Keys.With(action.All()[at], key)
		}
		if err != nil {
			w.say(narrator.Trouble(err))
			return
		}
		field.SetText("")
		w.say(narrator.Sentence(narrator.KeyOf(action.All()[at], key)))
		w.narrator.Change(func(s *settings.Settings) { s.Keys = changes })
	}
	return []controls.Row{row(actions), row(field)}
}

// adopt makes the window show the settings, and follow them.
func (w *Window) adopt(chosen settings.Settings) {
	if wanted := lookOf(chosen); w.app.Settings().Theme() != fyne.Theme(wanted) {
		w.app.Settings().SetTheme(wanted)
		defer w.group.Reveal()
	}
	for _, show := range w.choices.shows {
		show(chosen)
	}
	w.arrange()
}
