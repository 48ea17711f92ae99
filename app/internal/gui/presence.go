package gui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"
	"fyne.io/fyne/v2/driver/desktop"

	"descry/app/internal/action"
	"descry/app/internal/autostart"
	"descry/app/internal/hotkey"
	"descry/app/internal/narrator"
	"descry/app/internal/screen"
)

// Show shows the window.
func (w *Window) Show() {
	w.Window.Show()
	w.showing = true
	w.publishSoon()
}

// Hide leaves the program running.
func (w *Window) Hide() {
	w.Window.Hide()
	w.showing, w.leave = false, nil
	w.publishSoon()
	w.Doze()
}

// Doze slows the toolkit's thread until the window is shown. It would poll 60 times a second, for over 1% of a core.
func (w *Window) Doze() {
	if w.showing || w.dozing {
		return
	}
	w.dozing = true
	fyne.Do(func() {
		time.Sleep(100 * time.Millisecond)
		w.dozing = false
		w.Doze()
	})
}

// Review implements resident.Window.
func (w *Window) Review(giveBack func()) {
	fyne.Do(func() {
		if wasShowing := w.showing; w.leave == nil || !w.inFront {
			w.leave = func() {
				if w.leave = nil; !wasShowing {
					w.Hide()
				}
				go giveBack()
			}
		}
		w.Show()
		w.RequestFocus()
		go screen.Activate(w.handle()) // A window manager may refuse the toolkit's own request.
		w.turnTo(w.views[describeView])
		w.group.FocusQuietly(w.describing.result)
		w.narrator.Review()
	})
}

// handle returns the window's number on an X server or in Windows, or 0.
func (w *Window) handle() (id uint32) {
	if native, is := w.Window.(driver.NativeWindow); is {
		native.RunNative(func(context any) {
			switch own := context.(type) {
			case driver.X11WindowContext:
				id = uint32(own.WindowHandle)
			case driver.WindowsWindowContext:
				id = uint32(own.HWND)
			}
		})
	}
	return id
}

// Quit implements resident.Window.
func (w *Window) Quit() { fyne.Do(w.quit) }

func (w *Window) quit() {
	if w.app.Quit(); w.Quitting != nil {
		w.Quitting()
	}
}

// stop ends a review. Otherwise it stops the speech or, if there is none, closes the view.
func (w *Window) stop() {
	switch wasBusy := w.narrator.Stop(); {
	case w.current == w.views[menuView], !wasBusy && w.current != w.views[describeView]:
		w.visit(w.views[describeView])
	case w.leave != nil && w.current == w.views[describeView]:
		w.leave()
	}
}

func (w *Window) setLogin(on bool) {
	if err := autostart.Set(on); err != nil {
		w.narrator.Warn(narrator.Trouble(err))
	}
	w.adopt(w.narrator.Settings())
	w.FillTray()
}

// FillTray gives the tray icon its menu. All of it is in the window too, since there may be no tray.
func (w *Window) FillTray() {
	if tray, has := w.app.(desktop.App); has {
		keys := hotkey.Changed(w.narrator.Settings().Keys)
		item := func(name string, act action.Action, do func()) *fyne.MenuItem {
			if key, bound := keys[act]; bound {
				name = narrator.WithKey(name, key.String())
			}
			return fyne.NewMenuItem(name, do)
		}
		tray.SetSystemTrayMenu(fyne.NewMenu(w.Title(),
			item(narrator.NameShow, action.Review, func() { w.Review(func() {}) }),
			item(narrator.NameStop, action.Stop, func() { w.narrator.Stop() }),
			&fyne.MenuItem{Label: narrator.NameLogin, Checked: autostart.On(), Action: func() { w.setLogin(!autostart.On()) }},
			&fyne.MenuItem{Label: narrator.NameQuit, IsQuit: true, Action: w.quit},
		))
	}
}
