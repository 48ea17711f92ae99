package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"descry/app/internal/narrator"
	"descry/app/internal/plots"
	"descry/app/internal/savefile"
	"descry/captioner/dataset"
	"descry/captioner/train"
	"descry/models/onnx"
)

// watcher shows how training or scoring goes.
type watcher struct {
	*program
	plotDir string
	skipped int
	task    train.Task
	shown   time.Time
}

func (w *watcher) Chose(choice onnx.Choice) {
	if choice.Reason != "" {
		w.tell(narrator.DeviceChosen(choice.Device.String(), choice.Reason))
	}
}

func (w *watcher) Skipped(skipped dataset.Skipped) {
	w.skipped++
	w.tell(narrator.Skipped(skipped))
}

func (w *watcher) Reserved(reservation train.Reservation) { w.tell(narrator.Reserved(reservation)) }

func (w *watcher) Planned(plan train.Plan) { w.tell(narrator.Planned(plan)) }

// A screen reader reads out every redraw, so even a terminal gets few.
const (
	betweenRedraws = 5 * time.Second
	betweenLines   = 30 * time.Second
	// settling lets a task show its pace before the time left is first given.
	settling = 2 * time.Second
)

func (w *watcher) Advanced(progress train.Progress) {
	pause := betweenLines
	if w.Redraws {
		pause = betweenRedraws
	}
	if w.shown.IsZero() || progress.Task != w.task {
		w.task, w.shown = progress.Task, time.Now().Add(settling-pause)
	}
	if time.Since(w.shown) < pause {
		return
	}
	if w.shown = time.Now(); !w.Redraws {
		w.tell(narrator.Advanced(progress))
		return
	}
	const width = 10
	filled := min(width, width*progress.Done/max(1, progress.Total))
	w.write(fmt.Sprintf("%s [%-*s]", narrator.Advanced(progress), width, strings.Repeat("=", filled)))
	w.overwritable = true
}

func (w *watcher) Scored(history train.History) error {
	w.tell(narrator.Scored(history[len(history)-1]))
	return errors.Join(
		savefile.Write(filepath.Join(w.plotDir, "progress.png"), func(file *os.File) error { return plots.History(file, history) }),
		savefile.Write(filepath.Join(w.plotDir, "progress.csv"), func(file *os.File) error { return plots.HistoryTable(file, history) }),
	)
}
