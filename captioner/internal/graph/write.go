package graph

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"descry/models/onnx"
)

// Write builds a graph and saves it at path, with its large constants beside
// it in path + ".data". Each goes to disk as soon as it is made, so a model is
// never in memory whole, and the runtime can map the file.
func Write(ctx context.Context, path string, target Target, weights Weights, build func(*Graph)) (onnx.Signature, error) {
	file, err := os.Create(path + ".data")
	if err != nil {
		return onnx.Signature{}, err
	}
	g := &Graph{target: target, weights: weights, data: &dataFile{file: file}, cancelled: ctx.Err, measured: map[Dim]*Value{}}
	if err = errors.Join(g.build(build), file.Close()); err == nil {
		err = os.WriteFile(path, g.encode(), 0o600)
	}
	if err != nil {
		return onnx.Signature{}, fmt.Errorf("writing %s: %w", filepath.Base(path), err)
	}
	return g.signature(), nil
}

// abandoned unwinds a build, so that a model's code needs no error checks.
type abandoned struct{ cause error }

func abandonOn(err error) {
	if err != nil {
		panic(abandoned{err})
	}
}

func (g *Graph) build(build func(*Graph)) (err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case abandoned:
			err = caught.cause
		default:
			panic(caught)
		}
	}()
	build(g)
	g.prune()
	return nil
}

// smallestExternal keeps shapes and axes in the graph, where shape inference needs them.
const smallestExternal = 1024

// constant has its bytes either in the graph or in the data file.
type constant struct {
	value    *Value
	inline   []byte
	external extent
}

type extent struct {
	offset, length int64
}

type dataFile struct {
	file *os.File
	end  int64
}

// alignment starts each constant on a page, so that it can be mapped and unmapped alone.
const alignment = 4096

func (d *dataFile) append(raw []byte) extent {
	if d == nil { // the graph is only being surveyed
		return extent{}
	}
	at := extent{offset: (d.end + alignment - 1) / alignment * alignment, length: int64(len(raw))}
	d.end = at.offset + at.length
	_, err := d.file.WriteAt(raw, at.offset)
	abandonOn(err)
	return at
}
