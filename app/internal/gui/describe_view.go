package gui

import (
	"os"
	"slices"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"descry/app/internal/gui/controls"
	"descry/app/internal/narrator"
	"descry/app/internal/screen"
)

// describing is the view of one picture. Its keys work in every view.
type describing struct {
	picture *controls.Picture
	result  *controls.Text
	path    *controls.Field
	// download is set before it is spoken of, so that its key works at once.
	download atomic.Value
}

func (w *Window) describeView() *view {
	g, n, d := w.group, w.narrator, &w.describing
	d.picture, d.result = g.Picture(narrator.NamePicture, narrator.Percent), g.Text(narrator.NameResult, controls.Large, 3)
	d.result.SetText(narrator.Invitation)
	// here is for a command whose result shows in this view.
	here := func(do func()) func() {
		return func() {
			w.turnTo(w.views[describeView])
			do()
		}
	}
	field := func(name string, key fyne.KeyName, submit func(text string)) *controls.Field {
		f := g.Field(name, nil)
		f.Key, f.OnSubmitted = control(key), func(text string) {
			f.SetText("")
			submit(text)
		}
		w.commands = append(w.commands, controls.Command{Name: name, Key: f.Key, Do: here(func() { g.Canvas.Focus(f) })})
		return f
	}
	firstRun := []controls.Command{
		{Name: narrator.NameDownload, Key: control(fyne.KeyD), Do: n.Download, When: func() bool { return d.download.Load() == narrator.DownloadOffered }},
		{Name: narrator.NamePauseDownload, Key: control(fyne.KeyD), Do: n.PauseDownload, When: func() bool { return d.download.Load() == narrator.DownloadRunning }},
		{Name: narrator.NameSample, Key: control(fyne.KeyE), Do: here(n.Sample), When: func() bool { return !n.Settings().Welcomed }},
	}
	sources := []controls.Command{
		{Name: narrator.NameOpen, Key: control(fyne.KeyO), Do: func() { w.choose(false) }},
		{Name: narrator.NameOpenFolder, Key: controls.Key{Name: fyne.KeyO, Control: true, Shift: true}, Do: func() { w.choose(true) }},
		{Name: narrator.NamePaste, Key: control(fyne.KeyV), Do: here(func() { n.Look(screen.Target{Kind: screen.Clipboard}) })},
		{Name: narrator.NameRead, Key: control(fyne.KeyT), Do: here(n.Read)},
		{Name: narrator.NameMore, Key: control(fyne.KeyM), Do: here(n.More)},
	}
	speech := []controls.Command{
		{Name: narrator.NameRepeat, Key: control(fyne.KeyR), Do: n.Repeat},
		{Name: narrator.NameStop, Key: controls.Key{Name: fyne.KeyEscape}, Do: w.stop},
		{Name: narrator.NamePause, Key: control(fyne.KeyP), Do: n.Pause},
		{Name: narrator.NameBack, Key: control(fyne.KeyB), Do: func() { n.Skip(-1) }},
		{Name: narrator.NameNext, Key: control(fyne.KeyN), Do: func() { n.Skip(1) }},
		{Name: narrator.NameCopy, Key: control(fyne.KeyC), Do: func() { n.Copy(w.app.Clipboard().SetContent) }},
	}
	w.commands = slices.Concat(w.commands, firstRun, sources, speech)
	question := field(narrator.NameQuestion, fyne.KeyK, n.Ask)
	d.path = field(narrator.NamePath, fyne.KeyL, func(text string) { w.describe(typedPaths(text)) })
	return &view{name: narrator.NameDescribe, key: control(fyne.Key1), first: d.result, rows: []controls.Row{
		growing(3, d.picture), growing(1, d.result), w.buttons(firstRun...), w.buttons(sources...), w.buttons(speech...), row(question, d.path),
	}}
}

// describe turns to the list for a folder or for several files, and to the picture for one.
func (w *Window) describe(paths []string) {
	wanted := describeView
	if len(paths) > 1 || len(paths) == 1 && isFolder(paths[0]) {
		wanted = folderView
	}
	w.turnTo(w.views[wanted])
	w.narrator.Describe(paths)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
