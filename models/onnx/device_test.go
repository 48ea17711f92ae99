package onnx

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhichCardsAreTried(t *testing.T) {
	card, imitation := Adapter{"Radeon", Discrete}, Adapter{"llvmpipe", Software}
	has := func(device Device) bool { return device.Provider == WebGPU || device.Provider == DirectML }
	for why, adapters := range map[string][]Adapter{"no graphics card": nil, "llvmpipe only imitates": {imitation}} {
		if cards, said := cardsOf(adapters, has); cards != nil || !strings.Contains(said, why) {
			t.Errorf("%v: %v, %s", adapters, cards, said)
		}
	}
	if cards, _ := cardsOf([]Adapter{imitation, card, {"Iris", Integrated}}, has); !slices.Equal(cards, []Choice{{Device{Provider: WebGPU}, "Radeon"}, {Device{Provider: DirectML}, "Radeon"}}) {
		t.Error(cards)
	}
}

func TestAutoTimesOnceAndKeepsTheFastestThatIsRight(t *testing.T) {
	for name, test := range map[string]struct {
		seconds time.Duration
		words   string
		err     error
		want    Provider
		reason  string
		// again is what a second choice starts.
		again []Provider
	}{
		"faster":  {1, "a brown dog", nil, WebGPU, "Radeon", []Provider{WebGPU}},
		"slower":  {3, "a black dog", nil, CPU, "faster than Radeon", []Provider{CPU}},
		"wrong":   {1, "the the the", nil, CPU, "Radeon gives wrong results", []Provider{CPU}},
		"failing": {1, "", errors.New("lost"), CPU, "Radeon failed: lost", []Provider{CPU, WebGPU, CPU}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var started []Provider
			running := 0
			work := Work{
				Cache: t.TempDir(),
				Start: func(device Device) error { started, running = append(started, device.Provider), running+1; return nil },
				Stop:  func() error { running--; return nil },
				Sample: func() (string, error) {
					if started[len(started)-1] == CPU {
						time.Sleep(2 * time.Second)
						return "a black dog", nil
					}
					time.Sleep(test.seconds * time.Second)
					return test.words, test.err
				},
			}
			for range 2 {
				started, running = nil, 0
				choice, err := work.choose(t.Context(), []Choice{{Device{Provider: WebGPU}, "Radeon"}}, "")
				if err != nil || choice.Device.Provider != test.want || !strings.Contains(choice.Reason, test.reason) || running != 1 || started[len(started)-1] != test.want {
					t.Errorf("%s: %+v, %v, with %d running", name, choice, err, running)
				}
			}
			if !slices.Equal(started, test.again) {
				t.Errorf("%s: the second time it started %v", name, started)
			}
		})
	}
}

func TestParseDevice(t *testing.T) {
	for text, want := range map[string]string{"": "auto", "CPU": "cpu", "cuda:0": "cuda", "cuda:2": "cuda:2", "gpu": "", "cpu:1": "", "cuda:-1": "", "cuda:": ""} {
		if got, err := ParseDevice(text); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}
