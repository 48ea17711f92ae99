//go:build acceptance

package endtoend

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"descry/models/modelstest"
)

func TestAcceptanceOfTwoHundredPressesWithNoLeak(t *testing.T) {
	d := newDesktop(t, allModels...)
	r := d.startResident()
	d.edit("hello world")
	usage := func(presses int) (megabytes, files int) {
		r.forget()
		d.run("xdotool", slices.Concat([]string{"key", "--delay", "20"}, slices.Repeat([]string{"ctrl+super+d", "ctrl+super+i"}, presses/2), []string{"ctrl+super+t"})...)
		r.hears("Mousepad.\n", "\nhello world")
		r.key("s")
		time.Sleep(time.Second)
		for _, id := range []int{r.Process.Pid, r.child().Pid} {
			one := &process.Process{Pid: int32(id)}
			memory, memoryErr := one.MemoryInfo()
			open, openErr := one.NumFDs()
			modelstest.Must(t, memoryErr, openErr)
			megabytes, files = megabytes+int(memory.RSS/1e6), files+int(open)
		}
		return megabytes, files
	}
	r.key("d")
	r.hears("hello world")
	wasMegabytes, wasFiles := usage(20)
	megabytes, files := usage(200)
	modelstest.Must(t, r.Process.Signal(syscall.SIGQUIT)) // It then lists its goroutines.
	_ = r.Wait()
	goroutines := strings.Count(modelstest.Read(t, r.log), "\ngoroutine ")
	t.Logf("from %d MB and %d files to %d MB and %d files, with %d goroutines", wasMegabytes, wasFiles, megabytes, files, goroutines)
	if 100*megabytes > 115*wasMegabytes || files > wasFiles+2 || goroutines == 0 || goroutines > 70 {
		t.Error("something has leaked")
	}
}

func TestAcceptanceOfWatchingSlides(t *testing.T) {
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

func TestAcceptanceOfAHang(t *testing.T) {
	newDesktop(t, allModels...).survives(syscall.SIGSTOP, "stopped answering")
}
