//go:build acceptance

package endtoend

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"descry/app/internal/narrator"
	"descry/app/internal/resident"
	"descry/app/internal/settings"
	"descry/models"
	"descry/models/modelstest"
	"descry/speech"
)

// timedVoice notes when it has made a sound.
type timedVoice struct {
	speech.Voice
	made chan time.Time
}

func (v timedVoice) Synthesise(ctx context.Context, text string, rate speech.Rate) (speech.Sound, error) {
	sound, err := v.Voice.Synthesise(ctx, text, rate)
	select {
	case v.made <- time.Now():
	default:
	}
	return sound, err
}

// described is one run of the console program.
type described struct {
	// busy is the seconds of all cores together.
	busy, gigabytes float64
	// each has every picture's own seconds, and arrivals when its line came.
	each, arrivals []float64
}

func describeTimed(b *testing.B, args ...string) (run described) {
	b.Helper()
	time.Sleep(modelstest.Rest)
	command, started := exec.CommandContext(b.Context(), program("descry"), append([]string{"describe", "--json"}, args...)...), time.Now()
	out, err := command.StdoutPipe()
	modelstest.Must(b, err, command.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		var result narrator.Result
		modelstest.Must(b, json.Unmarshal(lines.Bytes(), &result))
		run.each, run.arrivals = append(run.each, float64(result.Milliseconds)/1000), append(run.arrivals, time.Since(started).Seconds())
	}
	modelstest.Must(b, command.Wait())
	usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
	run.busy, run.gigabytes = (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), float64(usage.Maxrss)*1024/1e9
	return run
}

func BenchmarkBesideTheRivals(b *testing.B) {
	newDesktop(b, allModels...)
	store, photos, rivals := models.NewStore(models.FoldersIn(os.Getenv("DESCRY_HOME"))), modelstest.Photos(b, 12), modelstest.Rivals(b)
	piper, err := speech.OpenVoice(store, models.DefaultVoice)
	modelstest.Must(b, err)
	voice, mouth := timedVoice{piper, make(chan time.Time)}, &speech.Speaker{}
	mouth.SetVoice(voice)
	n := narrator.New(narrator.Config{Store: store, Settings: settings.Defaults(), Device: "cpu", View: &resident.Windowless{}, Output: mouth, Log: func(string) {}})
	n.Start([]string{sample("rocket.jpg")}, false)
	time.Sleep(15 * time.Second)
	n.Stop()
	var word, checked, cold, greedyCold, peak []float64
	theirs := make([][]float64, len(rivals))
	for b.Loop() {
		for _, path := range photos {
			time.Sleep(modelstest.Rest)
			started := time.Now()
			n.Describe([]string{path})
			word = append(word, (<-voice.made).Sub(started).Seconds())
			n.Stop()
			twice, bare := describeTimed(b, path, path), describeTimed(b, "--unchecked", "--beam", "1", path)
			cold, checked, greedyCold, peak = append(cold, twice.arrivals[0]-twice.each[1]), append(checked, twice.each[1]), append(greedyCold, bare.arrivals[0]), append(peak, bare.gigabytes)
			for i, rival := range rivals {
				theirs[i] = append(theirs[i], rival.Caption(path).Seconds)
			}
		}
	}
	modelstest.Must(b, n.Close())
	median := modelstest.Median
	b.Logf("checked: %.2f s, and %.2f s more from cold; first word: %.2f s; greedy: %.2f s from cold, in %.2f GB", median(checked), median(cold), median(word), median(greedyCold), median(peak))
	for i, rival := range rivals {
		b.Logf("%s: %.2f s, %.2f s from cold, in %.2f GB. Over its time, the checked caption is %s and the first word %s. Over Descry's, its cold start is %s and its memory %s",
			rival.Name, median(theirs[i]), rival.Cold, rival.Peak(), modelstest.Ratio(checked, theirs[i]), modelstest.Ratio(word, theirs[i]),
			modelstest.Ratio(slices.Repeat([]float64{rival.Cold}, len(greedyCold)), greedyCold), modelstest.Ratio(slices.Repeat([]float64{rival.Peak()}, len(peak)), peak))
	}
}

// BenchmarkFolder takes turns with twenty photos at a time, since a shared machine's pace drifts. Five are too few to be shared out.
func BenchmarkFolder(b *testing.B) {
	newDesktop(b, allModels...)
	var together, singly []float64
	describeTimed(b, sample("cat.jpg"))
	warm := func(run described) float64 { return run.arrivals[len(run.each)-1] - (run.arrivals[0] - run.each[0]) }
	for b.Loop() {
		for some := range slices.Chunk(modelstest.Photos(b, 100), 20) {
			together, singly = append(together, warm(describeTimed(b, some...))), append(singly, 0)
			for few := range slices.Chunk(some, 5) {
				singly[len(singly)-1] += warm(describeTimed(b, few...))
			}
		}
	}
	b.Logf("%.2f pictures a second, which is %s times one at a time, warm", 20/modelstest.Median(together), modelstest.Ratio(singly, together))
}

func BenchmarkAThousandPhotos(b *testing.B) {
	newDesktop(b, allModels...)
	for b.Loop() {
		hundred, thousand := describeTimed(b, modelstest.Photos(b, 100)...), describeTimed(b, slices.Repeat(modelstest.Photos(b, 100), 10)...)
		b.Logf("100 take %.0f core-seconds in %.2f GB, and 1,000 take %.0f in %.2f GB", hundred.busy, hundred.gigabytes, thousand.busy, thousand.gigabytes)
	}
}

// BenchmarkCaptionDuringTraining pauses the training for every other caption.
func BenchmarkCaptionDuringTraining(b *testing.B) {
	d, folder, photos := newDesktop(b, allModels...), b.TempDir(), modelstest.Photos(b, 12)
	for i, path := range photos {
		modelstest.Must(b, os.Symlink(path, filepath.Join(folder, fmt.Sprint(i, ".jpg"))))
		modelstest.Write(b, filepath.Join(folder, fmt.Sprint(i, ".txt")), strings.Repeat("A room with a table and some chairs.\n", 5))
	}
	training := exec.CommandContext(b.Context(), program("descry"), "train", "--data", folder, "--name", "mine", "--epochs", "100")
	progress, err := training.StderrPipe()
	modelstest.Must(d, err, training.Start())
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if strings.Contains(lines.Text(), "loss") {
			break
		}
	}
	var alone, during []float64
	for b.Loop() {
		for _, path := range photos[:7] {
			modelstest.Must(b, training.Process.Signal(syscall.SIGSTOP))
			alone = append(alone, describeTimed(b, path, path).each[1])
			modelstest.Must(b, training.Process.Signal(syscall.SIGCONT))
			during = append(during, describeTimed(b, path, path).each[1])
		}
	}
	b.Logf("a caption takes %s times as long during training", modelstest.Ratio(during, alone))
}
