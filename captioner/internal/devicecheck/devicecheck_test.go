package devicecheck

import (
	"strings"
	"testing"

	"descry/captioner/internal/graph"
	"descry/models/modelstest"
)

func TestWebGPUAgreesWithTheCPUAndLeavesItOnlyShapes(t *testing.T) {
	device := modelstest.SoftwareVulkan(t)
	for _, check := range Small().Checks() {
		t.Run(check.Name, func(t *testing.T) {
			finding, err := check.Compare(t.Context(), t.TempDir(), device, graph.GPU)
			if err != nil || !finding.Passed() {
				t.Errorf("%+v, %v", finding, err)
			}
			t.Logf("%+v", finding)
		})
	}
}

func TestTheGraphsForCUDAAgreeToo(t *testing.T) {
	finding, err := Small().Checks()[1].Compare(t.Context(), t.TempDir(), modelstest.SoftwareVulkan(t), graph.CUDA)
	if err != nil && strings.Contains(err.Error(), "requires f16") {
		modelstest.Lack(t, "a Vulkan driver with half precision, which set-up installs where there is micromamba")
	}
	if err != nil || !finding.Passed() {
		t.Errorf("%+v, %v", finding, err)
	}
}

func TestAFindingFailsForEachKindOfFault(t *testing.T) {
	for name, finding := range map[string]Finding{
		"disagreement": {Error: RelativeError([]float32{1, 1}, []float32{1, 1.01}), Products: 1},
		"not a number": {Error: RelativeError([]float32{0}, []float32{0}), Products: 1},
		"other size":   {Error: RelativeError(nil, []float32{1}), Products: 1},
		"stray":        {Products: 1, Strays: []string{"MatMul"}},
		"empty trace":  {},
	} {
		if finding.Passed() {
			t.Errorf("%s passed", name)
		}
	}
}
