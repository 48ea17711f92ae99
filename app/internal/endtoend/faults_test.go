package endtoend

import (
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

// survives sends a signal to the process that runs the models, while that is at work.
func (d desktop) survives(signal syscall.Signal, reason string) {
	d.Helper()
	d.hurry()
	r := d.startResident()
	d.show(sample("cat.jpg"))
	r.key("d")
	r.hears("Feh.", " cat")
	speakers, child := d.record(), r.child()
	r.key("m") // which takes some seconds
	time.Sleep(300 * time.Millisecond)
	modelstest.Must(d, child.Signal(signal))
	r.hears(reason)
	speakers.skip()
	if _, seconds := speakers.utterance(); seconds < 1 {
		d.Errorf("%s was not spoken", reason)
	}
	r.key("d")
	r.hears("Feh.", " cat")
}

func TestACrashIsSpokenAndSurvived(t *testing.T) {
	newDesktop(t, allModels...).survives(syscall.SIGKILL, "stopped unexpectedly")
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
