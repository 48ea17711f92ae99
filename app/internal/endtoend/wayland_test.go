package endtoend

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"descry/app/internal/bus"
	"descry/models/modelstest"
)

func TestUnderSwayTheWholeScreenIsCapturedAndTheKeysAreExplained(t *testing.T) {
	d := newDesktop(t, allModels...)
	wallpaper := modelstest.NewPage(t, 1280, 800).Write(60, 60, 32, "Notes from the launch").Paste(image.Rect(700, 300, 1180, 660), "cat.jpg").Save("wallpaper.png")
	said := d.run("testdata/wayland-session.sh", wallpaper, "sh", "-ec", `
		"$0" screen
		wl-copy --type image/jpeg <"$1" >/dev/null 2>&1
		"$0" screen --target clipboard
		"$0-desktop" &
		until "$0" send keys 2>/dev/null; do sleep 0.2; done
		sleep 2
		"$0" send quit
		wait`, program("descry"), sample("coffee.jpg"))
	for _, want := range []string{"Whole screen, 1 picture.", " cat", "Notes from the launch", "Clipboard.", "coffee", "bind a key to the command: descry send window"} {
		if !strings.Contains(said, want) {
			t.Errorf("%q is not in: %s", want, said)
		}
	}
}

// Sway has no portal for keys, and never refuses, so this stands in for a desktop that does both.
func TestThePortalsKeysWorkAndItsRefusalIsSpoken(t *testing.T) {
	d := newDesktop(t, allModels...)
	t.Setenv("WAYLAND_DISPLAY", "absent")
	t.Setenv("DISPLAY", "")
	const session = dbus.ObjectPath(bus.PortalPath + "/session/1/test")
	var portal atomic.Pointer[dbus.Conn]
	respond := func(options bus.Options, status uint32, results bus.Options) (dbus.ObjectPath, *dbus.Error) {
		handle := dbus.ObjectPath(fmt.Sprint(bus.PortalPath, "/request/1/", options["handle_token"].Value()))
		if err := portal.Load().Emit(handle, bus.Portal+"Request.Response", status, results); err != nil {
			return "", dbus.MakeFailedError(err)
		}
		return handle, nil
	}
	type shortcut struct {
		ID      string
		Options bus.Options
	}
	portal.Store(d.serve(bus.PortalName, bus.PortalPath, bus.Portal+"GlobalShortcuts", map[string]any{
		"CreateSession": func(options bus.Options) (dbus.ObjectPath, *dbus.Error) {
			return respond(options, 0, bus.Options{"session_handle": dbus.MakeVariant(string(session))})
		},
		"BindShortcuts": func(_ dbus.ObjectPath, wanted []shortcut, _ string, options bus.Options) (dbus.ObjectPath, *dbus.Error) {
			for _, one := range wanted {
				one.Options["trigger_description"] = one.Options["preferred_trigger"]
			}
			return respond(options, 0, bus.Options{"shortcuts": dbus.MakeVariant(wanted)})
		},
	}))
	var allowed atomic.Bool
	file, decided := modelstest.Write(t, filepath.Join(t.TempDir(), "shot.jpg"), modelstest.Read(t, sample("cat.jpg"))), make(chan struct{})
	modelstest.Must(t, portal.Load().ExportMethodTable(map[string]any{"Screenshot": func(_ string, options bus.Options) (dbus.ObjectPath, *dbus.Error) {
		if <-decided; !allowed.Load() {
			return respond(options, 1, bus.Options{})
		}
		return respond(options, 0, bus.Options{"uri": dbus.MakeVariant("file://" + file)})
	}}, bus.PortalPath, bus.Portal+"Screenshot"))

	log := modelstest.Write(t, filepath.Join(t.TempDir(), "log"), "")
	d.start("sh", "-c", `exec "$0" screen 2>"$1"`, program("descry"), log)
	d.await("word of the dialog", func() bool { return strings.Contains(modelstest.Read(t, log), "choose Allow") })
	close(decided)
	d.await("the refusal", func() bool { return strings.Contains(modelstest.Read(t, log), "refused permission") })

	r := running{desktop: d, Cmd: d.start(program("descry-desktop"))}
	press := func(action string) {
		modelstest.Must(t, portal.Load().Emit(bus.PortalPath, bus.Portal+"GlobalShortcuts.Activated", session, action, uint64(0), bus.Options{}))
	}
	d.await("the keys", func() bool {
		press("keys")
		return strings.HasPrefix(r.last(), "Describe the window: CTRL+LOGO+d.")
	})
	press("window")
	r.hears("The desktop refused permission")
	allowed.Store(true)
	press("window")
	r.hears("Whole screen.", " cat")
	if _, err := os.Stat(file); !errors.Is(err, os.ErrNotExist) {
		t.Error("the screenshot was left on disk")
	}
}
