//go:build acceptance

package things

import (
	"errors"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"descry/captioner"
	"descry/captioner/internal/phrase"
	"descry/models"
	"descry/models/modelstest"
)

func TestAcceptanceOfTeaching(t *testing.T) {
	s := newSchool(t)
	entries, err := os.ReadDir(modelstest.Shared(t, "own-things"))
	modelstest.Must(t, err)
	var subjects []string
	photos := map[string][]image.Image{}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() {
			subjects, photos[name] = append(subjects, name), s.photosOf(name)
			lesson := &Lesson{Name: name, New: true}
			thing, err := s.teach(lesson, photos[name][:3]...)
			modelstest.Must(t, err)
			t.Logf("%s is a %s; a pet: %v; doubts: %d", name, thing.Noun, thing.Pet, lesson.count(func(p Photo) bool { return p.Objection != Fine || p.Flaw != 0 }))
		}
	}
	book, err := Load(s.folders)
	modelstest.Must(t, err)
	scenes, random := modelstest.Photos(t, 100), rand.New(rand.NewPCG(1, 1))
	scene := func() image.Image { return s.open(scenes[random.IntN(len(scenes))]) }

	counts := map[string][2]int{}
	count := func(what string, happened bool) {
		counts[what] = [2]int{counts[what][0] + map[bool]int{true: 1}[happened], counts[what][1] + 1}
	}
	try := func(what string, photo image.Image, wanted ...string) {
		seen := s.sees(book, s.model.Look(photo))
		count(what+": all named", !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(seen, name) }))
		count(what+": a wrong name", slices.ContainsFunc(seen, func(name string) bool { return !slices.Contains(wanted, name) }))
	}
	for at, subject := range subjects {
		others := &Book{Things: slices.Delete(slices.Clone(book.Things), at, at+1)}
		for i, photo := range photos[subject] {
			named := s.sees(others, s.model.Look(photo))
			if count("untaught: named", named != nil); named != nil {
				t.Logf("%s %d, untaught, is taken for %q", subject, i, named)
			}
			if i < 3 {
				continue
			}
			try("whole", photo, subject)
			try("half size", pasted(photo, scene(), 0.5, random.Float64(), random.Float64()), subject)
			try("a third", pasted(photo, scene(), 1.0/3, random.Float64(), random.Float64()), subject)
			other := subjects[(at+1+random.IntN(len(subjects)-1))%len(subjects)]
			try("two", pasted(photos[other][3], pasted(photo, scene(), 0.5, 0, 0), 0.5, 1, 1), subject, other)
		}
	}
	for _, path := range scenes {
		count("coco: named", s.sees(book, s.model.Look(s.open(path))) != nil)
	}
	t.Log(counts)
	if whole := counts["whole: all named"]; 10*whole[0] < 9*whole[1] || 50*counts["untaught: named"][0] >= counts["untaught: named"][1] || 50*counts["coco: named"][0] >= len(scenes) {
		t.Error("the targets are 90% recognised, and under 2% of the others named")
	}
}

func TestAcceptanceOfRefusingPeople(t *testing.T) {
	s, refused, people := newSchool(t), 0, 0
	for _, path := range modelstest.Photos(t, 40) {
		scene := s.model.Look(s.open(path))
		gist, err := scene.Gist(t.Context())
		lesson := &Lesson{Name: "x"}
		modelstest.Must(t, err, lesson.Show(t.Context(), "", scene))
		thing, err := lesson.Teach(t.Context(), models.FoldersIn(t.TempDir()))
		if phrase.IsPerson(phrase.Parse(gist)[0].Thing()) {
			if people++; errors.Is(err, ErrPerson) {
				refused++
			} else {
				t.Logf("%q is taught as %s", gist, thing.Noun)
			}
		}
	}
	if t.Logf("%d of %d photos whose caption starts with a person are refused", refused, people); people == 0 || 10*refused < 8*people {
		t.Error("that is too few")
	}
}

func BenchmarkTeaching(b *testing.B) {
	s := newSchool(b)
	var teaching, captioning time.Duration
	for b.Loop() {
		for _, subject := range []string{"cat", "teapot", "dog", "clock"} {
			photos, started := s.photosOf(subject), time.Now()
			_, err := s.teach(&Lesson{Name: subject, New: true}, photos[:3]...)
			taught := time.Now()
			for _, err := range s.model.Look(photos[3]).Describe(b.Context(), captioner.Request{}) {
				modelstest.Must(b, err)
			}
			if modelstest.Must(b, err); subject != "cat" { // That one warms the models.
				teaching, captioning = teaching+taught.Sub(started), captioning+time.Since(taught)
			}
		}
	}
	b.ReportMetric(teaching.Seconds()/3, "teaching-s")
	b.ReportMetric(teaching.Seconds()/captioning.Seconds(), "captions")
}
