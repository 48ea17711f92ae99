//go:build acceptance

package endtoend

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"descry/app/internal/narrator"
	"descry/app/internal/resident"
	"descry/app/internal/screen"
	"descry/app/internal/settings"
	"descry/models"
	"descry/models/modelstest"
	"descry/speech"
)

const perByte = time.Second / (10 * tenthOfASecond)

func reportMedians(b *testing.B, times map[string][]time.Duration) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	for unit, all := range times {
		b.ReportMetric(float64(slices.Sorted(slices.Values(all))[len(all)/2].Milliseconds()), unit+"-ms")
	}
}

// BenchmarkKeys times the recorded sound from the moment that a key has been sent. The recorder's own delay counts against it.
func BenchmarkKeys(b *testing.B) {
	d := newDesktop(b, allModels...)
	r, speakers, times := d.startResident(), d.record(), map[string][]time.Duration{}
	d.show(sample("cat.jpg"))
	press := func(letter string) []byte {
		d.run("xdotool", "keydown", "ctrl", "keydown", "super")
		speakers.skip()
		d.run("xdotool", "key", "--delay", "0", letter)
		d.run("xdotool", "keyup", "super", "keyup", "ctrl", "sleep", "0.5")
		return speakers.unread()
	}
	toSound := func() time.Duration {
		at := firstAbove(press("d"), 200)
		if at < 0 {
			b.Fatal("there was no sound")
		}
		return time.Duration(at) * perByte
	}
	for b.Loop() {
		for range 11 {
			press("s")
			times["key-to-sound"] = append(times["key-to-sound"], toSound())
			r.hears(" cat")
			r.forget()
			time.Sleep(time.Second)
			sound, last := press("s"), 0
			for firstAbove(sound[last:], 200) >= 0 {
				last += 2
			}
			times["stop-to-silence"] = append(times["stop-to-silence"], time.Duration(last)*perByte)
		}
	}
	for range 3 {
		time.Sleep(8 * time.Second) // The sound device is then at rest.
		times["key-to-sound-from-rest"] = append(times["key-to-sound-from-rest"], toSound())
		r.hears(" cat")
		press("s")
	}
	reportMedians(b, times)

	busy := func() (seconds float64) {
		parent := &process.Process{Pid: int32(r.Process.Pid)}
		children, err := parent.Children()
		for _, one := range append(children, parent) {
			used, usedErr := one.Times()
			modelstest.Must(b, err, usedErr)
			seconds += used.User + used.System
		}
		return seconds
	}
	for _, state := range []string{"idle", "watching"} {
		time.Sleep(10 * time.Second)
		before := busy()
		time.Sleep(30 * time.Second)
		b.ReportMetric(100*(busy()-before)/30, state+"-%-of-a-core")
		r.key("w")
	}
}

// stopwatch notes when a passage about the cat goes to the voice, which has first said all that comes before it.
type stopwatch struct {
	speech.Speaker
	began chan time.Time
}

func (s *stopwatch) Speak(ctx context.Context, text string) error {
	if strings.Contains(text, " cat") || strings.Contains(text, "rocket") {
		select {
		case s.began <- time.Now():
		case <-ctx.Done():
		}
	}
	return s.Speaker.Speak(ctx, text)
}

func BenchmarkFirstWord(b *testing.B) {
	d, times := newDesktop(b, allModels...), map[string][]time.Duration{}
	d.startResident().run(program("descry"), "send", "quit") // which has turned accessibility on
	_, dir := d.browse("")
	pointer := photos[0].box.Min.Add(image.Pt(100, 200))
	d.run("xdotool", "mousemove", fmt.Sprint(pointer.X), fmt.Sprint(pointer.Y))
	d.result("screen")
	store := models.NewStore(models.FoldersIn(os.Getenv("DESCRY_HOME")))
	voice, err := speech.OpenVoice(store, models.DefaultVoice)
	modelstest.Must(b, err)
	for b.Loop() {
		for range 3 {
			for name, request := range map[string]func(*narrator.Narrator){
				"file":    func(n *narrator.Narrator) { n.Describe([]string{filepath.Join(dir, "cat.png")}) },
				"pointer": func(n *narrator.Narrator) { n.Look(screen.Target{Kind: screen.Pointer}) },
				"window":  func(n *narrator.Narrator) { n.Look(screen.Target{Kind: screen.Window}) },
			} {
				mouth := &stopwatch{began: make(chan time.Time)}
				mouth.SetVoice(voice)
				n := narrator.New(narrator.Config{
					Store: store, Settings: settings.Defaults(), Device: "cpu", View: &resident.Windowless{}, Output: mouth, Log: func(string) {},
				})
				n.Start([]string{sample("rocket.jpg")}, false)
				<-mouth.began
				for _, unit := range []string{name, name + "-unchanged"} {
					n.Stop()
					time.Sleep(2 * time.Second)
					started := time.Now()
					request(n)
					times[unit] = append(times[unit], (<-mouth.began).Sub(started))
				}
				modelstest.Must(b, n.Close())
			}
		}
	}
	reportMedians(b, times)
}

// BenchmarkStart times the recorded welcome, with the models loading behind it.
func BenchmarkStart(b *testing.B) {
	d, times := newDesktop(b, allModels...), map[string][]time.Duration{}
	speakers := d.record()
	for b.Loop() {
		for range 7 {
			speakers.skip()
			running := d.start(program("descry-desktop"))
			d.await("the welcome", func() bool { return loud(speakers.unread()) })
			times["start-to-word"] = append(times["start-to-word"], time.Duration(firstAbove(speakers.unread(), 200))*perByte)
			modelstest.Must(b, running.Cancel())
			time.Sleep(2 * time.Second)
		}
	}
	reportMedians(b, times)
}
