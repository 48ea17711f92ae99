//go:build acceptance

package captioner

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"descry/captioner/picture"
	"descry/models"
	"descry/models/modelstest"
)

func look(t testing.TB, model *Captioner, path string) *Scene {
	t.Helper()
	photo, err := picture.Open(path)
	modelstest.Must(t, err)
	return model.Look(photo.Image)
}

func TestAcceptanceOfSorting(t *testing.T) {
	for name, others := range map[string][]string{"PP-OCR": {models.Sorter, modelstest.Reader}, "Tesseract": {models.Sorter}} {
		t.Run(name, func(t *testing.T) {
			model := open(t, others...)
			for pattern, isPicture := range map[string]bool{"screenshots/*/*.[pj][np]g": false, "coco/images/*.jpg": true, "own-things/*/*.jpg": true} {
				paths, err := filepath.Glob(filepath.Join(modelstest.Shared(t), pattern))
				modelstest.Must(t, err)
				paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, "scene-text") || strings.Contains(path, "memes") })
				wrong := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return (kindOf(t, look(t, model, path)) == KindPicture) == isPicture })
				if t.Logf("%s: %d of %d are sorted wrongly %q", pattern, len(wrong), len(paths), wrong); len(paths) == 0 || 100*len(wrong) > len(paths) {
					t.Error("that is over 1%")
				}
			}
		})
	}
}

func BenchmarkCheckedCaption(b *testing.B) {
	model, photos := open(b, models.Sorter, modelstest.Reader), modelstest.Photos(b, 30)
	seconds := func(path string, request Request) (float64, bool) {
		started, scene := time.Now(), look(b, model, path)
		described[Caption](b, scene, request)
		return time.Since(started).Seconds(), len(scene.page) > 0
	}
	seconds(photos[0], Request{Full: true})
	var checked, unchecked, plainChecked, plainUnchecked float64
	for b.Loop() {
		for _, path := range photos {
			bare, _ := seconds(path, Request{Beam: 1, Unchecked: true})
			whole, hasWriting := seconds(path, Request{})
			if checked, unchecked = checked+whole, unchecked+bare; !hasWriting {
				plainChecked, plainUnchecked = plainChecked+whole, plainUnchecked+bare
			}
		}
	}
	count := float64(b.N * len(photos))
	for unit, value := range map[string]float64{
		"ns/op": 0, "checked-s": checked / count, "unchecked-s": unchecked / count, "times-as-long": checked / unchecked, "times-as-long-with-no-writing": plainChecked / plainUnchecked,
	} {
		b.ReportMetric(value, unit)
	}
}
