package encoder

import (
	"path/filepath"
	"testing"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/graph"
	"descry/captioner/internal/resnet"
	"descry/models/modelstest"
)

// The counts are torchvision's, without the classifier.
func TestEncodersAreKnownByTheirWeights(t *testing.T) {
	for _, test := range []struct {
		made                 *Encoder
		name                 string
		parameters, channels int
	}{
		{ResNet(resnet.Config{Blocks: [4]int{3, 4, 6, 3}, Names: resnet.Transformers("resnet.")}, 224), "resnet-50", 23_508_032, 2048},
		{ResNet(resnet.Config{Blocks: [4]int{3, 4, 23, 3}, Names: resnet.Torchvision()}, 224), "resnet-101", 42_500_160, 2048},
		{GoogLeNet(224), "googlenet", 5_599_904, 1024},
	} {
		path := filepath.Join(t.TempDir(), WeightsFile)
		modelstest.Must(t, checkpoint.Save(path, test.made.Parameters, checkpoint.Random(1), nil))
		for size, cells := range map[graph.Dim]graph.Dim{0: 7 * 7, 448: 14 * 14} {
			found, err := Read(path, size)
			modelstest.Must(t, err)
			count := 0
			for _, parameter := range found.Parameters {
				if !parameter.Statistic {
					count += parameter.Shape.Size()
				}
			}
			if found.Name != test.name || count != test.parameters || found.Cells != cells || int(found.Channels) != test.channels {
				t.Errorf("%s at %d: %s with %d parameters, %d cells of %d", test.name, size, found.Name, count, found.Cells, found.Channels)
			}
		}
		if _, err := Read(path, 100); err == nil {
			t.Errorf("%s took a size that is no multiple of its cells'", test.name)
		}
	}
}
