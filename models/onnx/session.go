package onnx

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// Options says how a graph is run.
type Options struct {
	Device Device
	// Threads is how many threads share one operator. Zero means one for each core.
	Threads int
	// Frugal gives working memory back after each run, which suits a graph that needs much and is seldom run.
	Frugal bool
	// Unpacked reads weights where they are mapped. That is a little slower than a copy laid out for each use, and much smaller.
	Unpacked bool
	// TraceDir, if set, receives a record of what ran where, for ReadTrace.
	TraceDir string
}

// Signature names a graph's inputs and outputs.
type Signature struct {
	Inputs, Outputs []string
}

// Session is a loaded graph. It is safe for concurrent use.
type Session struct {
	signature Signature
	options   Options

	closing sync.RWMutex // runs hold it to read, so Close cannot free what C still uses
	graph   *ort.DynamicAdvancedSession

	// The lock on the device guards these.
	allocator *ort.Allocator
	residents map[*resident]bool
}

// DeviceError is a graphics card's failure in use, as when it runs out of memory.
type DeviceError struct {
	Device Device
	Err    error
}

func (e *DeviceError) Error() string { return fmt.Sprintf("on %s: %v", e.Device, e.Err) }
func (e *DeviceError) Unwrap() error { return e.Err }

var errClosed = errors.New("the model is closed")

// gpu lets one caller at a time use a graphics card: WebGPU's sessions share one command queue.
var gpu sync.Mutex

// Open loads the graph in an ONNX file.
func Open(path string, signature Signature, options Options) (*Session, error) {
	if err := Load(); err != nil {
		return nil, err
	}
	session := &Session{signature: signature, options: options}
	defer session.holdDevice()()
	settings, err := newSessionOptions(options)
	if err != nil {
		return nil, err
	}
	defer destroy(settings)
	session.graph, err = ort.NewDynamicAdvancedSession(path, signature.Inputs, signature.Outputs, settings)
	if err != nil {
		return nil, fmt.Errorf("loading %s on %s: %w", filepath.Base(path), options.Device, err)
	}
	return session, nil
}

func newSessionOptions(options Options) (*ort.SessionOptions, error) {
	settings, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		settings.SetLogSeverityLevel(ort.LoggingLevelFatal),
		settings.SetIntraOpNumThreads(options.Threads),
		// Each session has its own threads, and idle ones that spin slow the next session.
		settings.AddSessionConfigEntry("session.force_spinning_stop", "1"),
		settings.AddSessionConfigEntry("session.prepack.enable_parallel", "1"),
		// A plan is kept for every input shape seen, so memory would grow with use.
		settings.SetMemPattern(false),
		settings.SetCpuMemArena(!options.Frugal),
		settings.AddSessionConfigEntry("session.disable_prepacking", map[bool]string{true: "1", false: "0"}[options.Unpacked]),
		options.Device.appendTo(settings),
	)
	if err == nil && options.TraceDir != "" {
		err = settings.EnableProfiling(newTracePrefix(options.TraceDir))
	}
	if err != nil {
		destroy(settings)
		return nil, fmt.Errorf("the device %s is not available: %w", options.Device, err)
	}
	return settings, nil
}

// Run computes the graph's outputs. An output named in into is written to that
// tensor, which may also be an input if the graph updates it in place; the
// others are allocated. Cancelling ctx stops the run at its next operator.
func (s *Session) Run(ctx context.Context, inputs, into Tensors) (Tensors, error) {
	s.closing.RLock()
	defer s.closing.RUnlock()
	if s.graph == nil {
		return nil, errClosed
	}
	defer s.holdDevice()()

	in, out := make([]ort.Value, len(s.signature.Inputs)), make([]ort.Value, len(s.signature.Outputs))
	defer destroyValues(in)
	defer destroyValues(out)
	for _, name := range s.signature.Inputs {
		if _, given := inputs[name]; !given {
			return nil, fmt.Errorf("the input %s is missing", name)
		}
	}
	if err := errors.Join(bind(in, s.signature.Inputs, inputs), bind(out, s.signature.Outputs, into)); err != nil {
		return nil, err
	}
	if err := s.run(ctx, in, out); err != nil {
		return nil, err
	}
	outputs := make(Tensors, len(out))
	for i, name := range s.signature.Outputs {
		var err error
		if given, found := into[name]; found {
			outputs[name] = given
		} else if outputs[name], err = tensorOf(out[i]); err != nil {
			return nil, fmt.Errorf("reading the output %s: %w", name, err)
		}
	}
	return outputs, nil
}

func (s *Session) run(ctx context.Context, in, out []ort.Value) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	defer destroy(options)
	terminated := make(chan struct{})
	keepRunning := context.AfterFunc(ctx, func() {
		_ = options.Terminate() // If it fails, the run only finishes first.
		close(terminated)
	})
	err = s.graph.RunWithOptions(in, out, options)
	if !keepRunning() {
		<-terminated
		return ctx.Err()
	}
	if err != nil && s.options.Device != processor {
		return &DeviceError{s.options.Device, err}
	}
	return err
}

// Close waits for runs in progress, and frees the graph. A nil session has nothing to free.
func (s *Session) Close() error {
	if s == nil {
		return nil
	}
	s.closing.Lock()
	defer s.closing.Unlock()
	if s.graph == nil {
		return nil
	}
	defer s.holdDevice()()
	for kept := range s.residents {
		kept.release()
	}
	if s.allocator != nil {
		destroy(s.allocator)
	}
	graph := s.graph
	s.graph = nil
	return graph.Destroy()
}

func (s *Session) holdDevice() (release func()) {
	if s.options.Device == processor {
		return func() {}
	}
	gpu.Lock()
	return gpu.Unlock
}

func bind(values []ort.Value, names []string, tensors Tensors) error {
	for i, name := range names {
		if tensor, given := tensors[name]; given {
			value, err := tensor.wrap(shapeOf(tensor.Shape))
			if err != nil {
				return fmt.Errorf("the tensor %s: %w", name, err)
			}
			values[i] = value
		}
	}
	return nil
}

func destroyValues(values []ort.Value) {
	for _, value := range values {
		if value != nil {
			destroy(value)
		}
	}
}

// destroy frees a C object. That fails only for one already freed.
func destroy(object interface{ Destroy() error }) { _ = object.Destroy() }
