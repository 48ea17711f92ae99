package narrator

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"descry/app/internal/screen"
	"descry/assets"
	"descry/captioner/train"
	"descry/models"
	"descry/models/modelstest"
)

func TestACaptureIsKeptOnlyAfterTheUserAgrees(t *testing.T) {
	n, heard := start(t, modelstest.Store(t, models.DefaultCaptioner, models.Sorter))
	heard.next(ready)
	copied := func() {
		n.startAfresh(func(ctx context.Context) {
			n.speakOfShot(ctx, &screen.Shot{Kind: screen.Clipboard, Encoded: assets.Sample}, describe)
		})
		heard.next("lipboard")
	}
	copied()
	heard.next("coffee")
	taken := n.Correct("My morning espresso.")
	if heard.next(keepCapture); taken || len(n.Learned().Corrections) > 0 {
		t.Fatal("it was kept unasked")
	}
	n.Correct("My morning espresso.")
	heard.next(working)
	heard.next(Corrected)
	copied()
	heard.next("My morning espresso.")
}

func TestATrainingThatIsKilledIsSaidToBeAndCanBeCancelled(t *testing.T) {
	n, heard := start(t, modelstest.Store(t, models.DefaultCaptioner, models.Sorter))
	heard.next(ready)
	dir := t.TempDir()
	for _, name := range []string{"cat", "coffee", "rocket"} {
		modelstest.Must(t, os.Symlink(sample(name+".jpg"), filepath.Join(dir, name+".jpg")))
		modelstest.Write(t, filepath.Join(dir, name+".txt"), "A "+name+".")
	}
	modelstest.Write(t, filepath.Join(dir, "alone.jpg"), "")
	n.Survey(dir, train.ShowAndTell)
	heard.next(working)
	heard.next("alone.jpg")
	heard.next("too few to train from scratch")
	heard.next(howToStart)
	n.StartTraining()
	heard.next(trainingStarted)
	killGym(t)
	heard.next(gymLost)
	n.HaltTraining(true)
	heard.next(working)
	if heard.next(trainingCancelled); n.Training().Phase != Ready {
		t.Error(n.Training())
	}
}

// killGym waits for the training process to lower its priority, which no other child does.
func killGym(t *testing.T) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		children, _ := (&process.Process{Pid: int32(os.Getpid())}).Children() // One may end meanwhile.
		for _, one := range children {
			if lowness, _ := syscall.Getpriority(syscall.PRIO_PROCESS, int(one.Pid)); lowness == 20-19 {
				modelstest.Must(t, one.Kill())
				return
			}
		}
	}
	t.Fatal("no child has the lowest priority")
}
