package onnx

import (
	"fmt"
	"path/filepath"

	ort "github.com/yalue/onnxruntime_go"
)

// Port is an input or an output of a graph. A size below zero is free.
type Port struct {
	Name  string
	Shape []int64
}

// Inspect returns the inputs and outputs of a graph that Descry did not write.
func Inspect(path string) (inputs, outputs []Port, err error) {
	if err := Load(); err != nil {
		return nil, nil, err
	}
	settings, err := newSessionOptions(Options{Device: Device{Provider: CPU}, Threads: 1})
	if err != nil {
		return nil, nil, err
	}
	defer destroy(settings)
	in, out, err := ort.GetInputOutputInfoWithOptions(path, settings)
	if err != nil {
		return nil, nil, fmt.Errorf("reading %s: %w", filepath.Base(path), err)
	}
	ports := func(infos []ort.InputOutputInfo) (all []Port) {
		for _, info := range infos {
			all = append(all, Port{info.Name, info.Dimensions})
		}
		return all
	}
	return ports(in), ports(out), nil
}

// Note returns what the graph's metadata has under a key, if anything.
func (s *Session) Note(key string) (string, error) {
	s.closing.RLock()
	defer s.closing.RUnlock()
	if s.graph == nil {
		return "", errClosed
	}
	notes, err := s.graph.GetModelMetadata()
	if err != nil {
		return "", err
	}
	defer destroy(notes)
	note, _, err := notes.LookupCustomMetadataMap(key)
	return note, err
}
