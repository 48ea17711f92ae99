package onnx

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Step is one run of one operator.
type Step struct {
	Operator string
	Provider Provider
	Took     time.Duration
	// OnShapes means that it gave only whole numbers, as the arithmetic of sizes does.
	OnShapes bool
}

// IsMatrixProduct reports whether the operator multiplies matrices, where nearly all of a model's time goes.
func (s Step) IsMatrixProduct() bool {
	for _, part := range []string{"MatMul", "Gemm", "Conv", "Attention"} {
		if strings.Contains(s.Operator, part) {
			return true
		}
	}
	return false
}

var traces atomic.Int64

// newTracePrefix keeps apart the traces of sessions opened at the same moment.
func newTracePrefix(dir string) string {
	return filepath.Join(dir, fmt.Sprint("trace", traces.Add(1)))
}

// ReadTrace returns what ran in the sessions, now closed, that had dir as their TraceDir.
func ReadTrace(dir string) ([]Step, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var steps []Step
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return nil, err
		}
		var events []struct {
			Microseconds int64 `json:"dur"`
			Args         struct {
				Operator string             `json:"op_name"`
				Provider string             `json:"provider"`
				Outputs  []map[string][]int `json:"output_type_shape"`
			} `json:"args"`
		}
		if err := json.Unmarshal(data, &events); err != nil {
			return nil, fmt.Errorf("reading the trace %s: %w", file.Name(), err)
		}
		for _, event := range events {
			if name, ran := strings.CutSuffix(event.Args.Provider, "ExecutionProvider"); ran {
				onShapes := !slices.ContainsFunc(event.Args.Outputs, func(output map[string][]int) bool { return output["float"] != nil || output["float16"] != nil })
				steps = append(steps, Step{event.Args.Operator, Provider(strings.ToLower(name)), time.Duration(event.Microseconds) * time.Microsecond, onShapes})
			}
		}
	}
	return steps, nil
}
