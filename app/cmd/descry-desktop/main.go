// Command descry-desktop is Descry's window, tray icon and global keys.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/spf13/pflag"

	"descry/app/internal/a11y"
	"descry/app/internal/display"
	"descry/app/internal/gui"
	"descry/app/internal/ipc"
	"descry/app/internal/narrator"
	"descry/app/internal/release"
	"descry/app/internal/resident"
	"descry/app/internal/settings"
	"descry/app/internal/sources"
	"descry/assets"
	"descry/models"
	"descry/models/onnx"
)

// launch is one start of the program.
type launch struct {
	paths                   []string
	device                  string
	mayDownload, background bool
	folders                 models.Folders
}

func main() {
	narrator.ServeIfChild()
	log.SetFlags(0)
	l := launch{folders: models.UserFolders()}
	pflag.BoolVarP(&l.mayDownload, "yes", "y", false, "download what is missing without asking")
	pflag.BoolVar(&l.background, "background", false, "wait for global keys, and show no window")
	pflag.StringVar(&l.device, "device", "", "in place of that in the settings, the `DEVICE`: auto, cpu, webgpu, cuda[:N], directml or coreml")
	pflag.Usage = func() { fmt.Print("Usage: descry-desktop [flags] [PATH...]\n", pflag.CommandLine.FlagUsages()) }
	version := pflag.Bool("version", false, "print the version")
	if pflag.Parse(); *version {
		fmt.Println("descry-desktop version", release.Version)
		return
	}
	if _, err := onnx.ParseDevice(l.device); err != nil {
		log.Print(narrator.Trouble(err))
		os.Exit(2)
	}
	for _, path := range pflag.Args() {
		absolute, err := filepath.Abs(sources.PathOf(path))
		if sources.IsWebAddress(path) {
			absolute = path
		}
		if err != nil {
			log.Fatal(narrator.Trouble(err))
		}
		l.paths = append(l.paths, absolute)
	}
	exit(l.run())
}

func exit(err error) {
	if err != nil {
		log.Fatal(narrator.Trouble(err))
	}
	os.Exit(0)
}

func (l launch) run() error {
	server, err := l.claim()
	if server == nil {
		return err
	}
	chosen, unreadable := settings.Load(l.folders)
	r, served := resident.New(), make(chan error, 1)
	ctx, quit := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer quit()
	tree := a11y.Publish(ctx, release.Name)
	config := narrator.Config{Store: models.NewStore(l.folders), Settings: chosen, Device: l.device, Reader: tree, Adopted: r.Adopted, Log: func(line string) { log.Print(line) }}
	finish := sync.OnceValue(func() error { return errors.Join(<-served, r.Narrator.Close()) })
	begin := func() {
		if r.Narrator.Start(l.paths, l.mayDownload); unreadable != nil {
			r.Narrator.Warn(narrator.UsingDefaults(unreadable))
		}
		go func() { served <- r.Run(ctx, server) }()
	}
	switch {
	case display.CanDraw():
		l.showWindow(r, config, tree, quit, func() {
			begin()
			// Fyne can deadlock as it closes a window that has the focus, so the end does not wait for it.
			context.AfterFunc(ctx, func() { exit(finish()) })
		})
	case runtime.GOOS == "windows" || os.Getenv("WAYLAND_DISPLAY") != "":
		none := &resident.Windowless{Exit: quit, Refuse: func() { r.Narrator.Announce(narrator.NoWindow) }}
		config.View, r.Window = none, none
		r.Narrator = narrator.New(config)
		if begin(); !l.background {
			r.Narrator.Warn(narrator.NoWindow)
		}
		<-ctx.Done()
	default:
		return errors.Join(narrator.ErrNoDisplay, server.Close())
	}
	quit()
	return finish()
}

// claim returns no server if a copy is already running, and hands this start to that one.
func (l launch) claim() (server *ipc.Server, err error) {
	start := ipc.Start{MayDownload: l.mayDownload, Background: l.background}
	for _, path := range l.paths {
		start.Paths = append(start.Paths, []byte(path))
	}
	for range 50 { // The other may be just starting, or ending.
		if server, err = ipc.Listen(l.folders); !errors.Is(err, ipc.ErrRunning) {
			break
		}
		if _, err = ipc.Send(context.Background(), l.folders, ipc.Message{Start: &start}); !errors.Is(err, ipc.ErrNotRunning) {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return server, err
}

// showWindow returns when the user quits.
func (l launch) showWindow(r *resident.Resident, config narrator.Config, tree *a11y.Publisher, quitting, begin func()) {
	// FyneApp.toml says the same, but only `fyne package` builds it in.
	app.SetMetadata(fyne.AppMetadata{
		ID: release.ID, Name: release.Name, Version: release.Version, Icon: fyne.NewStaticResource("icon.png", assets.Icon), Migrations: map[string]bool{"fyneDo": true},
	})
	desktop := app.New()
	window, voice := gui.New(desktop, config, tree)
	r.Window, r.Narrator, window.Quitting = window, voice, quitting
	window.SetCloseIntercept(func() {
		window.Hide()
		voice.Announce(narrator.Hidden(r.Bound()))
	})
	if window.FillTray(); !l.background {
		window.Show()
	}
	desktop.Lifecycle().SetOnStarted(func() {
		begin()
		window.Doze()
	})
	desktop.Run()
}
