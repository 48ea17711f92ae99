package narrator

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"time"

	"descry/app/internal/child"
	"descry/app/internal/ipc"
	"descry/app/internal/screen"
	"descry/app/internal/screenreader"
	"descry/app/internal/settings"
	"descry/models"
	"descry/models/helper"
	"descry/models/onnx"
	"descry/speech"
)

// Health is how one check went.
type Health string

// A warning is about something that Descry can describe pictures without.
const (
	Working Health = "ok"
	Warning Health = "warning"
	Failing Health = "failed"
)

// Finding is the outcome of one check, and a line of `doctor --json`.
type Finding struct {
	Check  string `json:"check"`
	Health Health `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

const doctorRole = "doctor"

// Examine checks each thing that Descry needs, and passes on what it finds.
func Examine(ctx context.Context, folders models.Folders, found func(Finding)) {
	chosen, _ := settings.Load(folders) // The program has said why, if these are the defaults.
	store := models.NewStore(folders)
	found(examineRuntime())
	found(examineDevices(chosen.Device))
	found(examineModels(store, chosen))
	found(examineSound(ctx))
	found(Finding{Check: "screen reader", Health: Working, Detail: readerFound(screenreader.Running(ctx))})
	found(examineCapture(ctx))
	found(examineKeys(ctx, folders))
}

// Examine says the findings. It has a process of its own, since the checks load native code, and get one try each at the sound device.
func (n *Narrator) Examine() {
	n.startAfresh(func(ctx context.Context) {
		doctor, say := child.Process[models.Folders, Finding]{Role: doctorRole}, n.teller(ctx, &viewed{status: NameDoctor}, false)
		defer doctor.Close()
		if err := doctor.Call(ctx, n.config.Store.Folders(), patience, func(found Finding) { say(report{Passage: Found(found)}) }); err != nil {
			say(report{Passage: Trouble(err)})
		}
	})
}

func examineRuntime() Finding {
	if err := onnx.Load(); err != nil {
		return Finding{"runtime", Failing, Trouble(err), mendRuntime}
	}
	return Finding{Check: "runtime", Health: Working, Detail: runtimeLoads}
}

func examineDevices(name string) Finding {
	asked, err := onnx.ParseDevice(name)
	if err == nil {
		err = onnx.Load()
	}
	if err == nil && asked.Provider != onnx.Auto {
		err = onnx.Available(asked)
	}
	if err != nil {
		return Finding{"devices", Failing, Trouble(err), mendDevice}
	}
	detail := DeviceChosen(asked.String(), asInSettings)
	if cards, why := onnx.Cards(); asked.Provider == onnx.Auto && cards == nil {
		detail = DeviceChosen(string(onnx.CPU), why)
	} else if asked.Provider == onnx.Auto {
		detail = cardFound(cards[0].Reason)
	}
	return Finding{Check: "devices", Health: Working, Detail: detail}
}

func examineModels(store *models.Store, chosen settings.Settings) Finding {
	needed := []string{chosen.Model, models.Sorter}
	if !speech.IsSystem(chosen.Voice) && !speech.IsDispatcher(chosen.Voice) {
		needed = append(needed, chosen.Voice)
	}
	finding := Finding{Check: "models", Health: Working}
	var details, remedies []string
	for i, name := range needed {
		installed, err := store.Find(name)
		if err == nil {
			err = installed.Verify()
		}
		if err == nil {
			details = append(details, modelWhole(name))
			continue
		}
		if details, remedies = append(details, Trouble(err)), append(remedies, mendModel(name)); i == 0 {
			finding.Health = Failing
		} else if finding.Health == Working {
			finding.Health = Warning
		}
	}
	finding.Detail, finding.Remedy = strings.Join(details, " "), strings.Join(slices.Compact(remedies), " ")
	return finding
}

func examineSound(ctx context.Context) Finding {
	if helper.Command(ctx, speech.ESpeakName).Err != nil {
		return Finding{"sound", Warning, noESpeak, mendESpeak}
	}
	if err := new(speech.Speaker).Play(ctx, make(speech.Sound, speech.SampleRate/10)); err != nil {
		return Finding{"sound", Warning, Trouble(err), mendSound}
	}
	return Finding{Check: "sound", Health: Working, Detail: soundWorks}
}

func examineCapture(ctx context.Context) Finding {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	if _, err := screen.Capture(ctx, screen.Target{Kind: screen.Rectangle, Area: image.Rect(0, 0, 8, 8)}, func() {}); err != nil {
		return Finding{"capture", Warning, Trouble(err), mendCapture}
	}
	return Finding{Check: "capture", Health: Working, Detail: captureWorks}
}

func examineKeys(ctx context.Context, folders models.Folders) Finding {
	trouble, err := ipc.Send(ctx, folders, ipc.Message{KeyTrouble: true})
	switch {
	case errors.Is(err, ipc.ErrNotRunning):
		return Finding{"keys", Warning, keysNeedDesktop, mendNotRunning}
	case err != nil:
		return Finding{"keys", Warning, Trouble(err), mendNotAnswering}
	case trouble != "":
		return Finding{"keys", Warning, keysFail, trouble}
	}
	return Finding{Check: "keys", Health: Working, Detail: keysWork}
}
