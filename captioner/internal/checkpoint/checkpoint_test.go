package checkpoint

import (
	"encoding/binary"
	"path/filepath"
	"testing"

	"descry/models/modelstest"
)

func FuzzSafetensors(f *testing.F) {
	for _, header := range []string{
		`{"w":{"dtype":"F32","shape":[2],"data_offsets":[0,8]}}`,
		`{"__metadata__":{"a":"b"},"w":{"dtype":"BF16","shape":[2,1],"data_offsets":[0,4]},"v":{"dtype":"F16","shape":[2],"data_offsets":[4,8]}}`,
		`{"w":{"dtype":"F32","shape":[4611686018427387906],"data_offsets":[0,8]}}`,
		`{"w":{"dtype":"F32","shape":[2],"data_offsets":[8,0]}}`, `{"w":null}`, `null`,
	} {
		f.Add(int8(0), header, []byte("12345678"))
	}
	f.Fuzz(func(t *testing.T, misstated int8, header string, data []byte) {
		content := binary.LittleEndian.AppendUint64(nil, uint64(len(header)+int(misstated)))
		path := modelstest.Write(t, filepath.Join(t.TempDir(), "model.safetensors"), string(content)+header+string(data))
		_ = With(path, func(file *File) error { // Most are rightly refused.
			for name, info := range file.tensors {
				shape, count := []int{}, 1.0
				for _, side := range info.Shape {
					shape, count = append(shape, int(side)), count*float64(side)
				}
				if values, err := file.Load(name, shape); err == nil && float64(len(values)) != count {
					t.Errorf("%s has %d numbers, and the shape %v", name, len(values), shape)
				}
			}
			return nil
		})
	})
}
