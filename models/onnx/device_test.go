package onnx

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestChoosingADevice(t *testing.T) {
	card, imitation := Adapter{"Radeon", Discrete}, Adapter{"llvmpipe", Software}
	for name, test := range map[string]struct {
		asked, broken Provider
		adapters      []Adapter
		tried         []Provider
		reason        string
	}{
		"no card":        {Auto, "", nil, []Provider{CPU}, "no graphics card"},
		"software":       {Auto, "", []Adapter{imitation}, []Provider{CPU}, "llvmpipe only imitates"},
		"a card":         {Auto, "", []Adapter{imitation, card, {"Iris", Integrated}}, []Provider{WebGPU}, "Radeon"},
		"a failing card": {Auto, WebGPU, []Adapter{card}, []Provider{WebGPU, CPU}, "Radeon failed: lost"},
		"named software": {WebGPU, "", []Adapter{imitation}, []Provider{WebGPU}, ""},
		"named, failing": {WebGPU, WebGPU, []Adapter{card}, []Provider{WebGPU}, ""},
	} {
		var tried []Provider
		choice, err := choose(t.Context(), Device{Provider: test.asked}, func() []Adapter { return test.adapters }, func(device Device) error {
			if tried = append(tried, device.Provider); device.Provider == test.broken {
				return errors.New("lost")
			}
			return nil
		})
		if !slices.Equal(tried, test.tried) || choice.Device.Provider != tried[len(tried)-1] ||
			!strings.Contains(choice.Reason, test.reason) || (err != nil) != (test.asked == test.broken) {
			t.Errorf("%s: tried %v, and chose %+v, %v", name, tried, choice, err)
		}
	}
}

func TestParseDevice(t *testing.T) {
	for text, want := range map[string]string{"": "auto", "CPU": "cpu", "cuda:0": "cuda", "cuda:2": "cuda:2", "gpu": "", "cpu:1": "", "cuda:-1": "", "cuda:": ""} {
		if got, err := ParseDevice(text); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}
