// Package devicecheck runs Descry's real graphs, with seeded random weights,
// on a device and on the CPU, to see that they agree and which is faster.
package devicecheck

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// Check is one piece of work.
type Check struct {
	Name string
	// open writes the graphs into dir, and loads them.
	open func(ctx context.Context, dir string, target graph.Target, options onnx.Options) (trial, error)
}

type trial struct {
	run func() ([]float32, error)
	// fetch, if set, fills in the result from the device.
	close, fetch func() error
}

// Finding is how a device did.
type Finding struct {
	// Error is the length of the difference from the CPU's result, over the length of that result.
	Error float64
	// Half means that the graphs were for a half-precision cache.
	Half bool
	// Products counts the matrix products, and Strays lists what ran somewhere else, but for the arithmetic of shapes.
	Products int
	Strays   []string
	// OnCPU lists the operators of that arithmetic.
	OnCPU []string
}

// Tolerance allows for sums in another order, through many layers.
func (f Finding) Tolerance() float64 { return map[bool]float64{false: 1e-3, true: 1e-2}[f.Half] }

// Passed reports whether the device agreed with the CPU, and ran every matrix product and all else but shapes itself.
func (f Finding) Passed() bool {
	return f.Error <= f.Tolerance() && f.Products > 0 && len(f.Strays) == 0
}

var cpu = onnx.Device{Provider: onnx.CPU}

// Compare runs a target's graphs on a device, and the float32 ones on the CPU. It writes in dir.
func (c Check) Compare(ctx context.Context, dir string, device onnx.Device, target graph.Target) (finding Finding, err error) {
	traces, err := os.MkdirTemp(dir, "trace")
	if err != nil {
		return Finding{}, err
	}
	want, _, err := c.try(ctx, dir, graph.Float, onnx.Options{Device: cpu}, 1)
	if err != nil {
		return Finding{}, err
	}
	got, _, err := c.try(ctx, dir, target, onnx.Options{Device: device, TraceDir: traces}, 1)
	if err != nil {
		return Finding{}, err
	}
	steps, err := onnx.ReadTrace(traces)
	for _, step := range steps {
		switch elsewhere := step.Provider != device.Provider; {
		case elsewhere && (step.IsMatrixProduct() || !step.OnShapes):
			finding.Strays = append(finding.Strays, step.Operator)
		case step.IsMatrixProduct():
			finding.Products++
		case elsewhere && !slices.Contains(finding.OnCPU, step.Operator):
			finding.OnCPU = append(finding.OnCPU, step.Operator)
		}
	}
	finding.Error, finding.Half = RelativeError(got, want), target.CachePrecision() == onnx.Half
	return finding, err
}

// Time returns the median of three warm runs, of the graphs that suit the device.
func (c Check) Time(ctx context.Context, dir string, device onnx.Device) (time.Duration, error) {
	_, times, err := c.try(ctx, dir, graph.TargetFor(device), onnx.Options{Device: device}, 4)
	if err != nil {
		return 0, err
	}
	return slices.Sorted(slices.Values(times[1:]))[1], nil
}

func (c Check) try(ctx context.Context, dir string, target graph.Target, options onnx.Options, runs int) (result []float32, times []time.Duration, err error) {
	dir = filepath.Join(dir, "graphs")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	opened, err := c.open(ctx, dir, target, options)
	if err != nil {
		return nil, nil, err
	}
	for ; runs > 0 && err == nil; runs-- {
		started := time.Now()
		result, err = opened.run()
		times = append(times, time.Since(started))
	}
	if opened.fetch != nil && err == nil {
		err = opened.fetch()
	}
	return result, times, errors.Join(err, opened.close(), os.RemoveAll(dir))
}

// RelativeError is the length of got - want, over the length of want.
func RelativeError(got, want []float32) float64 {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	var difference, size float64
	for i, value := range want {
		difference, size = difference+math.Pow(float64(got[i]-value), 2), size+math.Pow(float64(value), 2)
	}
	return math.Sqrt(difference / size)
}
