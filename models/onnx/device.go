package onnx

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	ort "github.com/yalue/onnxruntime_go"
)

// Provider is a way to run a graph, by the name that users give it.
type Provider string

// The providers. Auto is a request that Choose turns into one of the others.
const (
	Auto     Provider = "auto"
	CPU      Provider = "cpu"
	WebGPU   Provider = "webgpu"
	CUDA     Provider = "cuda"
	DirectML Provider = "directml"
	CoreML   Provider = "coreml"
)

// Device is a provider and, for CUDA, the number of a card.
type Device struct {
	Provider Provider
	Index    int
}

// ParseDevice reads a --device value. The empty string means auto.
func ParseDevice(text string) (Device, error) {
	name, number, numbered := strings.Cut(strings.ToLower(text), ":")
	switch provider := Provider(name); {
	case text == "":
		return Device{Provider: Auto}, nil
	case numbered:
		if index, err := strconv.ParseUint(number, 10, 8); provider == CUDA && err == nil {
			return Device{Provider: CUDA, Index: int(index)}, nil
		}
	case provider == Auto, provider == CPU, provider == WebGPU, provider == CUDA, provider == DirectML, provider == CoreML:
		return Device{Provider: provider}, nil
	}
	return Device{}, fmt.Errorf("there is no device %q: use auto, cpu, webgpu, cuda, cuda:N, directml or coreml", text)
}

func (d Device) String() string {
	if d.Index > 0 {
		return fmt.Sprintf("%s:%d", d.Provider, d.Index)
	}
	return string(d.Provider)
}

// Choice is the device that Choose settled on.
type Choice struct {
	Device Device
	// Reason is the graphics card's name, or why none is used. It is empty for a named device.
	Reason string
}

// Choose calls start with the device asked for. For Auto that is a graphics
// card if there is one, and then the CPU if the card fails. A named device
// that fails is an error.
func Choose(ctx context.Context, asked Device, start func(Device) error) (Choice, error) {
	if err := Load(); err != nil {
		return Choice{}, err
	}
	return choose(ctx, asked, Adapters, func(device Device) error {
		// An absent provider shows here, before start spends time on an export.
		options, err := newSessionOptions(Options{Device: device})
		if err != nil {
			return err
		}
		return errors.Join(options.Destroy(), start(device))
	})
}

func choose(ctx context.Context, asked Device, adapters func() []Adapter, start func(Device) error) (Choice, error) {
	if asked.Provider != Auto {
		return Choice{Device: asked}, start(asked)
	}
	reason := "no graphics card was found"
	switch best, found := BestAdapter(adapters()); {
	case !found:
	case best.Kind == Software:
		reason = best.Name + " only imitates a graphics card, and is slower"
	default:
		card := Device{Provider: WebGPU}
		err := start(card)
		if err == nil || ctx.Err() != nil {
			return Choice{Device: card, Reason: best.Name}, err
		}
		reason = fmt.Sprintf("%s failed: %v", best.Name, err)
	}
	return Choice{Device: Device{Provider: CPU}, Reason: reason}, start(Device{Provider: CPU})
}

func (d Device) appendTo(options *ort.SessionOptions) error {
	switch d.Provider {
	case CPU:
		return nil
	case WebGPU:
		return options.AppendExecutionProvider("WebGPU", map[string]string{"powerPreference": "high-performance"})
	case DirectML:
		return options.AppendExecutionProviderDirectML(d.Index)
	case CoreML:
		return options.AppendExecutionProviderCoreMLV2(nil)
	case CUDA:
		cuda, err := ort.NewCUDAProviderOptions()
		if err != nil {
			return err
		}
		if err = cuda.Update(map[string]string{"device_id": strconv.Itoa(d.Index)}); err == nil {
			err = options.AppendExecutionProviderCUDA(cuda)
		}
		return errors.Join(err, cuda.Destroy())
	default:
		return errors.New("it has not been through Choose")
	}
}
