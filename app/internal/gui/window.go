// Package gui is the window. It passes requests to a narrator, and shows what comes back.
package gui

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"descry/app/internal/gui/controls"
	"descry/app/internal/narrator"
)

// Window is a narrator.View.
type Window struct {
	fyne.Window
	app      fyne.App
	narrator *narrator.Narrator
	group    *controls.Group

	picture                    *controls.Picture
	result, status             *controls.Text
	question, path             *controls.Field
	download                   *controls.Button
	choosing, showing, inFront bool
	// leave is nil unless a review is under way.
	leave func()
}

// New makes the window, and a narrator that reports to it. The caller starts and closes that.
func New(app fyne.App, config narrator.Config) (*Window, *narrator.Narrator) {
	app.Settings().SetTheme(largeType{theme.DefaultTheme()})
	w := &Window{app: app, Window: app.NewWindow(app.Metadata().Name)}
	config.View = view{w}
	w.narrator = narrator.New(config)
	w.group = controls.NewGroup(w.Canvas(), func(about controls.About, value string) {
		w.narrator.Announce(narrator.Focused(about.Name, string(about.Role), about.Key.String(), value))
	})
	w.SetContent(w.layOut(app))
	w.SetOnDropped(func(_ fyne.Position, items []fyne.URI) {
		paths := make([]string, len(items))
		for i, item := range items {
			paths[i] = item.Path()
		}
		w.narrator.Describe(paths)
	})
	w.group.Bind(control(fyne.KeyQ), app.Quit)
	app.Lifecycle().SetOnEnteredForeground(func() {
		w.inFront = true
		w.narrator.SeekPermission()
	})
	app.Lifecycle().SetOnExitedForeground(func() { w.inFront = false })
	w.group.FocusQuietly(w.result)
	w.Resize(fyne.NewSize(960, 760))
	w.SetMaster()
	return w, w.narrator
}

func control(name fyne.KeyName) controls.Key { return controls.Key{Name: name, Control: true} }

// layOut puts the controls in the order that Tab visits them.
func (w *Window) layOut(app fyne.App) fyne.CanvasObject {
	g, n := w.group, w.narrator
	w.picture = g.Picture(narrator.NamePicture)
	w.result = g.Text(narrator.NameResult, theme.SizeNameHeadingText, 3)
	w.result.SetText(narrator.Invitation)
	w.download = g.Button(narrator.NameDownload, theme.DownloadIcon(), control(fyne.KeyD), n.Download)
	w.download.Hide()
	buttons := container.NewGridWithRows(1,
		g.Button(narrator.NameOpen, theme.FolderOpenIcon(), control(fyne.KeyO), w.choose),
		g.Button(narrator.NameRepeat, theme.MediaReplayIcon(), control(fyne.KeyR), n.Repeat),
		g.Button(narrator.NameStop, theme.MediaStopIcon(), controls.Key{Name: fyne.KeyEscape}, w.stop),
		g.Button(narrator.NameCopy, theme.ContentCopyIcon(), control(fyne.KeyC), func() { n.Copy(app.Clipboard().SetContent) }),
		g.Button(narrator.NameSlower, theme.MediaFastRewindIcon(), control(fyne.KeyDown), func() { n.ChangeRate(-1) }),
		g.Button(narrator.NameFaster, theme.MediaFastForwardIcon(), control(fyne.KeyUp), func() { n.ChangeRate(1) }),
	)
	further := container.NewGridWithRows(1,
		g.Button(narrator.NameRead, theme.DocumentIcon(), control(fyne.KeyT), n.Read),
		g.Button(narrator.NameMore, theme.InfoIcon(), control(fyne.KeyM), n.More),
		g.Button(narrator.NamePause, theme.MediaPauseIcon(), control(fyne.KeyP), n.Pause),
		g.Button(narrator.NameBack, theme.MediaSkipPreviousIcon(), control(fyne.KeyB), func() { n.Skip(-1) }),
		g.Button(narrator.NameNext, theme.MediaSkipNextIcon(), control(fyne.KeyN), func() { n.Skip(1) }),
		g.Button(narrator.NameLogin, theme.LoginIcon(), controls.Key{}, w.toggleLogin),
	)
	w.question = g.Field(narrator.NameQuestion, control(fyne.KeyK), func(text string) {
		w.question.SetText("")
		n.Ask(text)
	})
	w.path = g.Field(narrator.NamePath, control(fyne.KeyL), func(text string) {
		w.path.SetText("")
		n.Describe(typedPaths(text))
	})
	w.status = g.Text(narrator.NameStatus, theme.SizeNameText, 1)
	return container.NewBorder(nil, container.NewVBox(w.result, w.download, buttons, further, w.question, w.path, w.status), nil, nil, w.picture)
}

// view moves the narrator's calls to the window's thread.
type view struct{ window *Window }

func (v view) Show(picture image.Image, text string) {
	fyne.Do(func() {
		v.window.picture.SetImage(picture)
		v.window.result.SetText(text)
	})
}

func (v view) Status(text string) { fyne.Do(func() { v.window.status.SetText(text) }) }

func (v view) OfferDownload(offered bool) {
	fyne.Do(func() {
		w := v.window
		if !offered && w.Canvas().Focused() == w.download {
			w.group.FocusQuietly(w.result)
		}
		w.download.Hidden = !offered
		w.Content().Refresh()
	})
}

// largeType is a theme for people with low vision.
type largeType struct{ fyne.Theme }

// Color makes the focus plain to see; Fyne's own is a faint tint.
func (t largeType) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if name == theme.ColorNameFocus {
		return color.NRGBA{G: 0x6c, B: 0xff, A: 0xb0}
	}
	return t.Theme.Color(name, variant)
}

func (t largeType) Size(name fyne.ThemeSizeName) float32 {
	if name == theme.SizeNameHeadingText {
		return 34
	}
	return 1.4 * t.Theme.Size(name)
}
