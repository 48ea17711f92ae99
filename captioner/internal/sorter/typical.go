package sorter

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"descry/assets"
	"descry/captioner/picture"
	"descry/models/onnx"
)

const typicalFile = "typical.json"

// writeTypical runs the graph in dir on the general pictures.
func writeTypical(ctx context.Context, dir string) (err error) {
	var sum [Width]float32
	judge, err := open(dir, onnx.Options{Device: onnx.Device{Provider: onnx.CPU}}, sum)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, judge.Close()) }()
	names, err := fs.Glob(assets.General, "general/*.jpg")
	for i := 0; i < len(names) && err == nil; i++ {
		err = judge.addWindows(ctx, names[i], &sum)
	}
	if err != nil {
		return err
	}
	var squares float64
	for _, value := range sum {
		squares += float64(value * value)
	}
	for i := range sum {
		sum[i] /= float32(math.Sqrt(squares))
	}
	data, err := json.Marshal(sum)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, typicalFile), data, 0o600))
}

func (s *Sorter) addWindows(ctx context.Context, name string, sum *[Width]float32) error {
	file, err := assets.General.Open(name)
	if err != nil {
		return err
	}
	photo, err := picture.Read(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	_, vectors, err := s.Sort(ctx, photo.Image)
	for i, value := range vectors {
		if patchWindows[i/Width].Size() == patchWindows[1].Size() {
			sum[i%Width] += value
		}
	}
	return err
}

func readTypical(dir string) (typical [Width]float32, err error) {
	data, err := os.ReadFile(filepath.Join(dir, typicalFile))
	if err == nil {
		err = json.Unmarshal(data, &typical)
	}
	return typical, err
}
