package trained

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"descry/models/modelstest"
)

// The files in testdata are from models that version 0.1.0 trained, and must never be changed.
func TestAModelOfTheFirstReleaseStillFitsItsNetwork(t *testing.T) {
	for _, architecture := range []Architecture{MaskedConv, ShowAndTell} {
		path := "testdata/" + string(architecture)
		description, err := ReadDescription(path + ".json")
		var stored map[string][]int
		modelstest.Must(t, err, json.Unmarshal([]byte(modelstest.Read(t, path+".shapes.json")), &stored))
		wanted := map[string][]int{}
		for _, parameter := range description.Parameters() {
			wanted[parameter.Name] = parameter.Shape.Ints()
		}
		if difference := cmp.Diff(stored, wanted); difference != "" {
			t.Errorf("%s: %s", architecture, difference)
		}
	}
}
