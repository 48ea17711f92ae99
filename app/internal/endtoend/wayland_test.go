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
	"descry/app/internal/release"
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

// portal stands in for a desktop that gives keys and can refuse, neither of which sway does.
type portal struct {
	*dbus.Conn
	t          testing.TB
	introduced atomic.Bool
}

type shortcut struct {
	ID      string
	Options bus.Options
}

const portalSession = dbus.ObjectPath(bus.PortalPath + "/session/1/test")

// startPortal takes over when the last one is closed.
func (d desktop) startPortal(screenshot func() (status uint32, results bus.Options)) *portal {
	p := &portal{t: d}
	p.Conn = d.serve(bus.PortalName, bus.PortalPath, "org.freedesktop.host.portal.Registry", map[string]any{"Register": func(id string, _ bus.Options) *dbus.Error {
		p.introduced.Store(id == release.ID)
		return nil
	}})
	modelstest.Must(d, p.ExportMethodTable(map[string]any{
		"CreateSession": func(options bus.Options) (dbus.ObjectPath, *dbus.Error) {
			return p.respond(options, map[bool]uint32{false: 2}[p.introduced.Load()], bus.Options{"session_handle": dbus.MakeVariant(string(portalSession))})
		},
		"BindShortcuts": func(_ dbus.ObjectPath, wanted []shortcut, _ string, options bus.Options) (dbus.ObjectPath, *dbus.Error) {
			for _, one := range wanted {
				one.Options["trigger_description"] = one.Options["preferred_trigger"]
			}
			return p.respond(options, 0, bus.Options{"shortcuts": dbus.MakeVariant(wanted)})
		},
	}, bus.PortalPath, bus.Portal+"GlobalShortcuts"), p.ExportMethodTable(map[string]any{"Screenshot": func(_ string, options bus.Options) (dbus.ObjectPath, *dbus.Error) {
		status, results := screenshot()
		return p.respond(options, status, results)
	}}, bus.PortalPath, bus.Portal+"Screenshot"))
	return p
}

func (p *portal) respond(options bus.Options, status uint32, results bus.Options) (dbus.ObjectPath, *dbus.Error) {
	handle := dbus.ObjectPath(fmt.Sprint(bus.PortalPath, "/request/1/", options["handle_token"].Value()))
	if err := p.Emit(handle, bus.Portal+"Request.Response", status, results); err != nil {
		return "", dbus.MakeFailedError(err)
	}
	return handle, nil
}

func (p *portal) signal(name string, values ...any) {
	modelstest.Must(p.t, p.Emit(bus.PortalPath, bus.Portal+"GlobalShortcuts."+name, append([]any{portalSession}, values...)...))
}

func (p *portal) press(action string) { p.signal("Activated", action, uint64(0), bus.Options{}) }

func TestThePortalsKeysWorkAndItsRefusalIsSpoken(t *testing.T) {
	d := newDesktop(t, allModels...)
	t.Setenv("WAYLAND_DISPLAY", "absent")
	t.Setenv("DISPLAY", "")
	decided := make(chan struct{})
	p := d.startPortal(func() (uint32, bus.Options) {
		<-decided
		return 1, bus.Options{}
	})
	log := modelstest.Write(t, filepath.Join(t.TempDir(), "log"), "")
	d.start("sh", "-c", `exec "$0" screen 2>"$1"`, program("descry"), log)
	d.await("word of the dialog", func() bool { return strings.Contains(modelstest.Read(t, log), "choose Allow") })
	close(decided)
	d.await("the refusal", func() bool { return strings.Contains(modelstest.Read(t, log), "refused permission") })

	r := running{desktop: d, Cmd: d.start(program("descry-desktop"))}
	listed := func(key string) {
		t.Helper()
		d.await(key, func() bool {
			p.press("keys")
			return strings.HasPrefix(r.last(), "Describe the window: "+key+". Describe the picture under the pointer")
		})
	}
	listed("CTRL+LOGO+d")
	p.signal("ShortcutsChanged", []shortcut{{"window", bus.Options{"trigger_description": dbus.MakeVariant("F7")}}})
	listed("F7")
	p.press("window")
	r.hears("The desktop refused permission")

	file := modelstest.Write(t, filepath.Join(t.TempDir(), "shot.jpg"), modelstest.Read(t, sample("cat.jpg")))
	restarted := d.startPortal(func() (uint32, bus.Options) { return 0, bus.Options{"uri": dbus.MakeVariant("file://" + file)} })
	modelstest.Must(t, p.Close())
	p = restarted
	listed("CTRL+LOGO+d")
	p.press("window")
	r.hears("Whole screen.", " cat")
	if _, err := os.Stat(file); !errors.Is(err, os.ErrNotExist) {
		t.Error("the screenshot was left on disk")
	}
}
