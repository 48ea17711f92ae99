package graph

import "descry/models/onnx"

// Target decides which operators a layer becomes.
type Target string

const (
	// Plain uses float32 and standard operators alone, which can be differentiated.
	Plain Target = "plain"
	// Float adds the runtime's fused operators. It is the reference for the 8-bit targets.
	Float Target = "float32"
	// CPU has 8-bit weights, and multiplies in 8 bits.
	CPU Target = "cpu-int8"
	// GPU has 8-bit weights, and multiplies in float32.
	GPU Target = "gpu-int8"
	// CUDA is GPU with a half-precision cache, the only kind that CUDA's cached attention takes.
	CUDA Target = "cuda-int8"
)

// TargetFor returns the target that runs best on a device.
func TargetFor(device onnx.Device) Target {
	if target, quantises := map[onnx.Provider]Target{onnx.CPU: CPU, onnx.WebGPU: GPU, onnx.CUDA: CUDA}[device.Provider]; quantises {
		return target
	}
	return Float // DirectML and Core ML take no 8-bit blocks.
}

func (t Target) fused() bool     { return t != Plain }
func (t Target) quantised() bool { return t == CPU || t.ForCard() }

// ForCard is true of the targets whose caches stay on a graphics card.
func (t Target) ForCard() bool { return t == GPU || t == CUDA }

// CachePrecision is that of cached keys and values.
func (t Target) CachePrecision() onnx.Precision {
	if t == CUDA {
		return onnx.Half
	}
	return onnx.Single
}

// CacheType is the type of cached keys and values.
func (g *Graph) CacheType() Type { return Type(g.target.CachePrecision()) }
