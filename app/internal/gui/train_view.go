package gui

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"descry/app/internal/gui/controls"
	"descry/app/internal/narrator"
	"descry/captioner/train"
)

func (w *Window) trainView() *view {
	g, n := w.group, w.narrator
	architectures, chosen := []train.Architecture{train.Adapter, train.MaskedConv, train.ShowAndTell}, 0
	var names []string
	for _, one := range architectures {
		names = append(names, narrator.ArchitectureName(one))
	}
	var kind *controls.Choice
	kind = g.Choice(narrator.NameArchitecture, func(at int) {
		if n.Resurvey(architectures[at]) {
			chosen = at
		}
		kind.Set(names, chosen)
	})
	kind.Set(names, chosen)
	takes := func(paths []string) { n.Survey(paths[0], architectures[chosen]) }
	report, plot, path := g.Text(narrator.NameReport, controls.Plain, 6), g.Picture(narrator.NamePlot, narrator.Percent), w.pathField(narrator.NameData, takes)
	path.Key = control(fyne.KeyL)

	in := func(phases ...narrator.Phase) func() bool {
		return func() bool { return slices.Contains(phases, n.Training().Phase) }
	}
	idle, onward := in(narrator.NoData, narrator.Ready, narrator.Finished), control(fyne.KeyS)
	sources := []controls.Command{
		{Name: narrator.NameOwnData, Key: control(fyne.KeyE), Do: func() { takes([]string{""}) }, When: idle},
		{Name: narrator.NameOpenFolder, Key: control(fyne.KeyO), Do: func() { w.choose(true) }, When: idle},
	}
	progress := controls.Command{Name: narrator.NameProgress, Key: controls.Key{Name: fyne.KeyF9}, Do: n.SayProgress}
	steps := []controls.Command{
		{Name: narrator.NameStart, Key: onward, Do: n.StartTraining, When: in(narrator.Ready)},
		{Name: narrator.NamePause, Key: onward, Do: func() { n.HaltTraining(false) }, When: in(narrator.Running)},
		{Name: narrator.NameResume, Key: onward, Do: n.StartTraining, When: in(narrator.Paused)},
		{Name: narrator.NameSwitch, Key: onward, Do: n.Switch, When: func() bool { return in(narrator.Finished)() && !n.Settings().Uses(n.Training().Model) }},
		{Name: narrator.NameCancel, Do: w.confirmed(func() { n.HaltTraining(true) }), When: in(narrator.Running, narrator.Paused, narrator.Comparing)},
		{Name: narrator.NameCompare, Do: n.Compare, When: in(narrator.Finished)},
		{Name: narrator.NameGoBack, Key: control(fyne.KeyZ), Do: n.GoBack, When: func() bool { return !n.Settings().Uses(n.Settings().Other(n.Settings().Model)) }},
		progress,
	}
	w.commands = append(w.commands, progress)
	return &view{
		name: narrator.NameTrain, key: control(fyne.Key6), first: report, live: true, takes: takes,
		commands: slices.Concat(sources, []controls.Command{{Name: narrator.NameData, Key: path.Key, Do: func() { g.Canvas.Focus(path) }}}, steps),
		rows:     []controls.Row{row(path), row(append(w.buttons(sources...).Controls, kind)...), growing(1, report, plot), w.buttons(steps...)},
		refresh: func() {
			now := n.Training()
			report.SetText(cmp.Or(now.Report, narrator.TrainingInvitation))
			plot.SetImage(now.Plot)
		},
	}
}
