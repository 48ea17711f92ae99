// Command descry-desktop is Descry's window.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/spf13/pflag"

	"descry/app/internal/gui"
	"descry/app/internal/narrator"
	"descry/app/internal/settings"
	"descry/assets"
	"descry/models"
	"descry/models/onnx"
	"descry/speech"
)

func main() {
	log.SetFlags(0)
	yes := pflag.BoolP("yes", "y", false, "download what is missing without asking")
	device := pflag.String("device", "auto", "the `DEVICE`: auto, cpu, webgpu, cuda[:N], directml or coreml")
	pflag.Usage = func() { fmt.Print("Usage: descry-desktop [flags] [PATH...]\n", pflag.CommandLine.FlagUsages()) }
	pflag.Parse()
	if _, err := onnx.ParseDevice(*device); err != nil {
		log.Print(narrator.Trouble(err))
		os.Exit(2)
	}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		log.Fatal(narrator.NoDisplay)
	}
	if err := run(pflag.Args(), *device, *yes); err != nil {
		log.Fatal(narrator.Trouble(err))
	}
}

func run(paths []string, device string, mayDownload bool) error {
	// FyneApp.toml says the same, but only `fyne package` builds it in.
	app.SetMetadata(fyne.AppMetadata{
		ID: "app.descry.Descry", Name: "Descry", Icon: fyne.NewStaticResource("icon.png", assets.Icon), Migrations: map[string]bool{"fyneDo": true},
	})
	folders := models.UserFolders()
	chosen, unreadable := settings.Load(folders)
	desktop := app.New()
	window, voice := gui.New(desktop, narrator.Config{
		Store: models.NewStore(folders), Settings: chosen, Device: device, Mouth: &speech.Speaker{}, Log: func(line string) { log.Print(line) },
	})
	desktop.Lifecycle().SetOnStarted(func() {
		if voice.Start(paths, mayDownload); unreadable != nil {
			voice.Warn(narrator.UsingDefaults(unreadable))
		}
	})
	window.ShowAndRun()
	return voice.Close()
}
