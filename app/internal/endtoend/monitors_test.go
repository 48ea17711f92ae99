package endtoend

import (
	"os/exec"
	"strings"
	"testing"

	"descry/app/internal/narrator"
	"descry/models/modelstest"
)

func TestAMonitorLeftOfThePrimaryOneHasNegativePlaces(t *testing.T) {
	d := newDesktop(t, allModels...)
	if said := d.result("screen", "--target", "screen").Speech; !strings.Contains(said, "screen curtain is the likely cause") {
		t.Error(said)
	}
	d.show(modelstest.NewPage(t, 400, 200).Write(30, 60, 32, "Left monitor").Save("left.png"))
	d.run("xrandr", "--setmonitor", "*main", "780/200x800/200+500+0", "screen")
	d.run("xrandr", "--setmonitor", "left", "500/300x600/300+0+0", "none")
	defer d.run("sh", "-c", "xrandr --delmonitor left && xrandr --delmonitor main")
	for target, want := range map[string]narrator.Box{"screen": {-500, 0, 1280, 800}, "-600,60,580,150": {-500, 60, 480, 150}} {
		if found := d.result("screen", "--target", target); *found.Area != want || !strings.Contains(found.Text, "Left monitor") {
			t.Errorf("%s gives %v, %+v", target, found.Area, found)
		}
	}
	if said, err := exec.CommandContext(t.Context(), program("descry"), "screen", "--target", "-500,650,100,100").CombinedOutput(); err == nil || !strings.Contains(string(said), "wholly off screen") {
		t.Errorf("%s, %v", said, err)
	}
}
