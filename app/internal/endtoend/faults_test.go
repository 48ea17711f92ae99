package endtoend

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"descry/app/internal/bus"
	"descry/models/modelstest"
)

func TestAHangOrACrashIsSpokenAndSurvived(t *testing.T) {
	d := newDesktop(t, allModels...)
	d.hurry()
	r := d.startResident()
	d.show(sample("cat.jpg"))
	for signal, reason := range map[syscall.Signal]string{syscall.SIGSTOP: "stopped answering", syscall.SIGKILL: "stopped unexpectedly"} {
		r.forget()
		r.key("d")
		r.hears("Feh.", " cat")
		speakers, child := d.record(), r.child()
		r.key("m") // which takes some seconds
		time.Sleep(300 * time.Millisecond)
		modelstest.Must(t, child.Signal(signal))
		r.hears(reason)
		speakers.skip()
		if _, seconds := speakers.utterance(); seconds < 1 {
			t.Errorf("%s was not spoken", reason)
		}
	}
	r.forget()
	r.key("d")
	r.hears("Feh.", " cat")
}

// serve stands in for one of the desktop's services.
func (d desktop) serve(name string, path dbus.ObjectPath, group string, methods map[string]any) *dbus.Conn {
	d.Helper()
	connection, err := bus.Session(d.Context())
	modelstest.Must(d, err, connection.ExportMethodTable(methods, path, group))
	_, err = connection.RequestName(name, dbus.NameFlagReplaceExisting)
	modelstest.Must(d, err)
	return connection
}

func TestLockingTheSessionStopsSpeechAndCapture(t *testing.T) {
	d := newDesktop(t)
	const saverName, properties = "org.freedesktop.ScreenSaver", "org.freedesktop.DBus.Properties"
	var saving, hinted atomic.Bool
	saver := d.serve(saverName, "/org/freedesktop/ScreenSaver", saverName, map[string]any{"GetActive": func() (bool, *dbus.Error) { return saving.Load(), nil }})
	logind := d.serve("org.freedesktop.login1", "/org/freedesktop/login1/session/auto", properties,
		map[string]any{"Get": func(_, _ string) (dbus.Variant, *dbus.Error) { return dbus.MakeVariant(hinted.Load()), nil }})
	r, speakers := d.startResident(), d.record()
	for _, lock := range []func(bool) error{
		func(on bool) error {
			saving.Store(on)
			return saver.Emit("/org/freedesktop/ScreenSaver", saverName+".ActiveChanged", on)
		},
		func(on bool) error {
			hinted.Store(on)
			return logind.Emit("/org/freedesktop/login1/session/_31", properties+".PropertiesChanged", "org.freedesktop.login1.Session", bus.Options{"LockedHint": dbus.MakeVariant(on)}, []string{})
		},
	} {
		d.await("the unlocking", func() bool { return exec.CommandContext(t.Context(), program("descry"), "send", "keys").Run() == nil })
		speakers.skip()
		d.await("speech", func() bool { return loud(speakers.unread()) })
		modelstest.Must(t, lock(true))
		if _, seconds := speakers.utterance(); seconds > 10 {
			t.Errorf("the list of keys went on for %v seconds", seconds)
		}
		r.key("d")
		r.key("r")
		said, err := exec.CommandContext(t.Context(), program("descry"), "screen", "--target", "screen").CombinedOutput()
		if time.Sleep(time.Second); err == nil || !strings.Contains(string(said), "locked") || firstAbove(speakers.unread(), 200) >= 0 || strings.Contains(r.last(), "No window") {
			t.Errorf("%s, %v", said, err)
		}
		modelstest.Must(t, lock(false))
	}
}

func TestWatchingDescribesEachNewSlideOnce(t *testing.T) {
	d := newDesktop(t, allModels...)
	path := modelstest.NewPage(t, 800, 500).Write(60, 60, 48, "Quarterly results").Save("slide.png")
	r, viewer, lines := d.startResident(), d.show(path), modelstest.Write(t, path+".txt", "")
	terminal := d.start("sh", "-c", `exec "$0" screen --watch >"$1"`, program("descry"), lines)
	r.key("w")
	for i, slide := range []struct{ title, want string }{{"Quarterly results", "Quarterly"}, {"   Quarterly results", ""}, {"Next steps", "Next steps"}} {
		modelstest.Must(t, os.Rename(modelstest.NewPage(t, 800, 500).Write(60, 60, 48, slide.title).Save(fmt.Sprint(i, ".png")), path))
		if slide.want == "" { // The pixels have changed, and what is said of them has not.
			time.Sleep(8 * time.Second)
			continue
		}
		r.hears(slide.want)
		d.await(slide.want, func() bool { return strings.Contains(modelstest.Read(t, lines), slide.want) })
	}
	d.run("xdotool", "windowclose", viewer)
	if err := terminal.Wait(); err == nil || strings.Count(modelstest.Read(t, lines), "\n") != 2 {
		t.Error(modelstest.Read(t, lines), err)
	}
}
