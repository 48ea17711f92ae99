package controls

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestOnlyANewSizeRepaintsAControl(t *testing.T) {
	test.NewTempApp(t)
	button := (&Group{}).Button(Command{Name: "Stop"})
	renderer := test.TempWidgetRenderer(t, button)
	button.Resize(fyne.NewSize(200, 60))
	frame := renderer.Objects()[0]
	if renderer.Layout(button.Size()); renderer.Objects()[0] != frame {
		t.Error("it was painted again, which would have the window do so for ever")
	}
	if button.Resize(fyne.NewSize(300, 60)); renderer.Objects()[0].Size().Width != 300 {
		t.Error("it kept its old size")
	}
}
