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
)

// TargetFor returns the target that runs best on a device.
func TargetFor(device onnx.Device) Target {
	if device.Provider == onnx.CPU {
		return CPU
	}
	return GPU
}

func (t Target) fused() bool     { return t != Plain }
func (t Target) quantised() bool { return t == CPU || t == GPU }
