package endtoend

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"descry/app/internal/narrator"
	"descry/models/modelstest"
)

// findsThePhotos checks a capture of the page, and returns where that page's corner is in it.
func (d desktop) findsThePhotos(capture string) (narrator.Result, image.Point) {
	d.Helper()
	found := d.result("screen", "--save", capture)
	if len(found.Pictures) != len(photos) || found.Kind != "mixed" || !strings.Contains(found.Text, "Field notebook") || strings.Contains(found.Speech, "author") {
		d.Fatalf("%+v", found)
	}
	corner := d.corner(capture)
	for i, photo := range photos {
		const slack = 4
		box, want := found.Pictures[i].Box, photo.box.Add(corner)
		if got := image.Rect(box[0], box[1], box[0]+box[2], box[1]+box[3]); !got.In(want.Inset(-slack)) || !want.Inset(slack).In(got) || !strings.Contains(found.Pictures[i].Caption, photo.subject) {
			d.Errorf("got %+v, want %v at %v", found.Pictures[i], photo.subject, want)
		}
	}
	return found, corner
}

func (r running) stepsThroughThePhotos(program string) {
	r.Helper()
	before := r.active()
	r.key("d")
	r.hears(program, ", 3 pictures.", "1: ", "cat", "2: ", "coffee", "3: ", "rocket", "Field notebook")
	for range 3 { // from wherever the speech has got to
		r.key("p")
	}
	r.hears("1 of 3: ", "cat", "left.")
	r.key("n")
	r.hears("2 of 3: ", "coffee")
	r.key("n")
	r.hears("3 of 3: ", "rocket", "right.")
	if r.active() != before {
		r.Error("the focus moved")
	}
}

func TestThePicturesInABrowserAreFoundAndSteppedThrough(t *testing.T) {
	d := newDesktop(t, allModels...)
	r, capture := d.startResident(), filepath.Join(t.TempDir(), "page.png")
	browser, dir := d.browse("")
	found, corner := d.findsThePhotos(capture)
	files := strings.ReplaceAll(d.run(program("descry"), "describe", dir), "I'm not sure: ", "")
	for i, photo := range photos {
		if !strings.Contains(files, photo.subject+".png: "+found.Pictures[i].Caption) {
			t.Errorf("in the page it is %q, and the files are:\n%s", found.Pictures[i].Caption, files)
		}
	}
	r.stepsThroughThePhotos("Chromium")

	pointer := photos[1].box.Min.Add(corner).Add(image.Pt(found.Area[0]+50, found.Area[1]+50))
	d.run("xdotool", "mousemove", fmt.Sprint(pointer.X), fmt.Sprint(pointer.Y))
	r.key("i")
	r.hears("Chromium.\n" + found.Pictures[1].Caption)
	r.key("m")
	r.await("more detail", func() bool { return strings.HasPrefix(r.last(), found.Pictures[1].Caption+"\n") })

	modelstest.Must(t, syscall.Kill(-browser.Process.Pid, syscall.SIGSTOP))
	r.key("d")
	r.hears("Chromium, 3 pictures. It is not answering", "rocket")
}
