package captioner

import (
	"context"
	"errors"
	"image"
	"strings"
	"testing"

	"descry/captioner/internal/ocr"
	"descry/captioner/picture"
	"descry/models/modelstest"
	"descry/models/onnx"
)

var (
	card    = onnx.Device{Provider: onnx.WebGPU}
	errFull = &onnx.DeviceError{Device: card, Err: errors.New("out of memory")}
)

// fullCard is a model whose card has no memory left.
type fullCard struct{ model }

func (fullCard) look(context.Context, image.Image) (sight, error) { return nil, errFull }

func TestTheCPUFinishesARequestThatAutosCardFails(t *testing.T) {
	model := open(t)
	photo, err := picture.Open(modelstest.Root("assets", "samples", "cat.jpg"))
	modelstest.Must(t, err)
	model.engine.Store(&engine{fullCard{model.engine.Load().model}, onnx.Choice{Device: card, Reason: "Radeon"}})
	if _, err := model.Look(photo.Image).Caption(t.Context(), Request{}); !errors.Is(err, errFull) || model.Retreated() {
		t.Fatalf("a named device gave way: %v", err)
	}
	model.auto = true
	caption, err := model.Look(photo.Image).Caption(t.Context(), Request{})
	if err != nil || !strings.Contains(caption.Text, " cat") || model.Device() != "cpu" || !model.Retreated() || model.Retreated() {
		t.Errorf("%+v on %s, %v", caption, model.Device(), err)
	}
}

// tiring is a reader whose card fails after one row.
type tiring struct{ ocr.Reader }

func (r tiring) Read(ctx context.Context, photo *image.NRGBA, effort ocr.Effort, found func(ocr.Row) bool) error {
	return errors.Join(r.Reader.Read(ctx, photo, effort, func(row ocr.Row) bool { return !found(row) }), errFull)
}

func TestTheCPUReadsOnFromTheRowAtWhichACardFails(t *testing.T) {
	reader, err := OpenReader(t.Context(), modelstest.Store(t, modelstest.Reader), Options{Device: "cpu"})
	modelstest.Must(t, err)
	whole := reader.engine
	defer func() { modelstest.Must(t, closeEngine(whole), reader.Close()) }()
	reader.engine, reader.auto = tiring{whole}, true
	if got, err := ocr.Sample(t.Context(), readerRows{reader}); err != nil || got != "Your parcel comes on Friday between nine and eleven Please keep this card" || !reader.Retreated() {
		t.Errorf("%q, %v", got, err)
	}
}
