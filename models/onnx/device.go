package onnx

import (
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
		// By default it would time every convolution afresh for each width of text line, and round float32 products to 10 bits.
		if err = cuda.Update(map[string]string{"device_id": strconv.Itoa(d.Index), "cudnn_conv_algo_search": "HEURISTIC", "use_tf32": "0"}); err == nil {
			err = options.AppendExecutionProviderCUDA(cuda)
		}
		return errors.Join(err, cuda.Destroy())
	default:
		return errors.New("it has not been through Choose")
	}
}
