package captioner

import (
	"context"
	"errors"
	"fmt"
	"image"
	"iter"
	"strings"
	"sync"
	"sync/atomic"

	"descry/captioner/internal/ocr"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/onnx"
)

// Tesseract is the name of the system's own reader, which is used if the store has none.
const Tesseract = "tesseract"

// Reader reads text, and needs no captioner. It is safe for concurrent use.
type Reader struct {
	name    string
	files   map[string]string
	threads int
	// auto means that no device was named, so the engine may be replaced.
	auto      bool
	retreated atomic.Bool

	mutex  sync.Mutex
	device onnx.Device
	engine ocr.Reader
}

// OpenReader loads the reader that the options name, or else the store's first, or else Tesseract.
func OpenReader(ctx context.Context, store *models.Store, options Options) (*Reader, error) {
	asked, err := onnx.ParseDevice(options.Device)
	if err != nil {
		return nil, err
	}
	installed, err := findReader(store, options.Reader)
	if err != nil {
		return nil, err
	} else if installed == nil {
		return &Reader{name: Tesseract, device: onnx.Device{Provider: onnx.CPU}, engine: &ocr.Tesseract{}}, nil
	}
	files := map[string]string{}
	for _, file := range installed.Files {
		if files[file.Name], err = installed.Path(file.Name); err != nil {
			return nil, err
		}
	}
	r := &Reader{name: installed.Name, files: files, threads: options.Threads, auto: asked.Provider == onnx.Auto}
	_, err = onnx.Choose(ctx, asked, onnx.Work{
		Name: "reading with " + installed.Revision(), Cache: store.Folders().Cache,
		Start: r.load, Stop: r.Close, Sample: func() (string, error) { return ocr.Sample(ctx, r.engine) },
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Reader) load(device onnx.Device) error {
	paddle, err := ocr.OpenPaddle(r.files, onnx.Options{Device: device, Threads: r.threads})
	if err == nil {
		paddle.OtherScripts, r.engine, r.device = &ocr.Tesseract{}, paddle, device
	}
	return err
}

func (r *Reader) current() (ocr.Reader, onnx.Device) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.engine, r.device
}

// readerRows is an ocr.Reader. If auto's graphics card fails, the CPU goes on from the next row.
type readerRows struct{ *Reader }

func (r readerRows) Read(ctx context.Context, photo *image.NRGBA, effort ocr.Effort, found func(ocr.Row) bool) error {
	for given := 0; ; {
		engine, _ := r.current()
		seen := 0
		err := engine.Read(ctx, photo, effort, func(row ocr.Row) bool {
			if seen++; seen <= given {
				return true
			}
			given++
			return found(row)
		})
		if err == nil || ctx.Err() != nil || !r.retreat(engine, err) {
			return err
		}
	}
}

func (r *Reader) retreat(failed ocr.Reader, cause error) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.engine != failed {
		return true
	}
	if _, isCards := errors.AsType[*onnx.DeviceError](cause); !isCards || !r.auto || r.load(onnx.Device{Provider: onnx.CPU}) != nil {
		return false
	}
	r.retreated.Store(true)
	_ = closeEngine(failed) // A card that has failed may fail at this too.
	return true
}

// Retreated is as Captioner.Retreated.
func (r *Reader) Retreated() bool { return r.retreated.Swap(false) }

// findReader returns nil for Tesseract.
func findReader(store *models.Store, name string) (*models.Installed, error) {
	if strings.EqualFold(name, Tesseract) {
		return nil, nil
	}
	if name != "" {
		installed, err := store.Find(name)
		if err == nil && installed.Role != models.Reader {
			return nil, fmt.Errorf("the model %s is not a reader; its role is %s", installed.Name, installed.Role)
		}
		return installed, err
	}
	names, err := store.List()
	for _, name := range names {
		if installed, err := store.Find(name); err == nil && installed.Role == models.Reader {
			return installed, nil
		}
	}
	return nil, err
}

// Model returns the reader's name.
func (r *Reader) Model() string { return r.name }

// Device returns the device in use, as Options names it.
func (r *Reader) Device() string {
	_, device := r.current()
	return device.String()
}

// Close waits for work in progress, and frees the reader.
func (r *Reader) Close() error {
	engine, _ := r.current()
	return closeEngine(engine)
}

func closeEngine(engine ocr.Reader) error {
	if paddle, loaded := engine.(*ocr.Paddle); loaded {
		return paddle.Close()
	}
	return nil
}

// Read yields a Blank, or else each Line in reading order as it is ready, and then any Flaw and the Gaps. An error is the last thing yielded.
func (r *Reader) Read(ctx context.Context, photo image.Image) iter.Seq2[Part, error] {
	scene := &Scene{picture: picture.Flatten(photo), given: givenText(photo), reader: func(context.Context) (*Reader, error) { return r, nil }}
	return scene.Read(ctx)
}
