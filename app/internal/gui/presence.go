package gui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"
	"fyne.io/fyne/v2/driver/desktop"

	"descry/app/internal/autostart"
	"descry/app/internal/narrator"
	"descry/app/internal/screen"
)

// Show shows the window.
func (w *Window) Show() {
	w.Window.Show()
	w.showing = true
}

// Hide leaves the program running.
func (w *Window) Hide() {
	w.Window.Hide()
	w.showing, w.leave = false, nil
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
		w.takeFocus()
		w.group.FocusQuietly(w.result)
		w.narrator.Review()
	})
}

// takeFocus asks as the user and not as a program, which window managers refuse.
func (w *Window) takeFocus() {
	w.RequestFocus()
	if native, is := w.Window.(driver.NativeWindow); is {
		native.RunNative(func(context any) {
			if x11, is := context.(driver.X11WindowContext); is {
				go screen.Activate(uint32(x11.WindowHandle))
			}
		})
	}
}

// Quit implements resident.Window.
func (w *Window) Quit() { fyne.Do(w.app.Quit) }

// stop ends a review too.
func (w *Window) stop() {
	if w.narrator.Stop(); w.leave != nil {
		w.leave()
	}
}

func (w *Window) toggleLogin() {
	if err := autostart.Set(!autostart.On()); err != nil {
		w.narrator.Warn(narrator.Trouble(err))
		return
	}
	w.status.SetText(narrator.AtLogin(autostart.On()))
	w.narrator.Announce(narrator.AtLogin(autostart.On()))
	w.FillTray()
}

// FillTray gives the tray icon its menu. All of it is in the window too, since there may be no tray.
func (w *Window) FillTray() {
	if tray, has := w.app.(desktop.App); has {
		tray.SetSystemTrayMenu(fyne.NewMenu(w.Title(),
			fyne.NewMenuItem(narrator.NameShow, func() { w.Review(func() {}) }),
			fyne.NewMenuItem(narrator.NameStop, w.narrator.Stop),
			&fyne.MenuItem{Label: narrator.NameLogin, Checked: autostart.On(), Action: w.toggleLogin},
			&fyne.MenuItem{Label: narrator.NameQuit, IsQuit: true, Action: w.app.Quit},
		))
	}
}
