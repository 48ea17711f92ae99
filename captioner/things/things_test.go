package things

import (
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"descry/captioner"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/modelstest"
)

func TestNamesBecomeNouns(t *testing.T) {
	book := Book{Things: []Thing{
		{Name: "Juno", Noun: "dog"}, {Name: "Juno's bowl", Noun: "bowl"}, {Name: "Rose", Noun: "cat"}, {Name: "can", Noun: "can"},
		{Name: "my specs", Noun: "glasses"}, {Name: "ポチ", Noun: "dog"}, {Name: "R2 (old)", Noun: "umbrella"},
	}}
	for caption, want := range map[string]string{
		"Juno on the bed.":                "A dog on the bed.",
		"juno eats from Juno's bowl":      "A dog eats from a bowl.",
		"My dog Juno and Rose.":           "My dog and a cat.",
		"Juno, my guide dog, at the kerb": "My guide dog at the kerb.",
		"A dog named Juno.":               "A dog.",
		"Our Juno's ball":                 "Our dog's ball.",
		"My specs by R2 (old).":           "Glasses by an umbrella.",
		"ポチが寝ている":                         "A dogが寝ている.",
		"a rose by a Junoesque can":       "a rose by a Junoesque can",
	} {
		if got := book.Unnamed(caption); got != want {
			t.Errorf("%q gives %q, want %q", caption, got, want)
		}
	}
}

func TestANameGoesInOnlyWhereItIsClearWhichThingIsMeant(t *testing.T) {
	juno, bag := &Thing{Name: "Juno", Noun: "dog"}, &Thing{Name: "my work bag", Noun: "bag"}
	for _, c := range []struct {
		Sighting
		caption, want string
	}{
		{Sighting{Thing: juno, Sure: true}, "A brown dog sitting on a bed.", "Juno, a brown dog, sitting on a bed."},
		{Sighting{Thing: juno, Sure: true}, "A woman holding a puppy.", "A woman holding Juno, a puppy."},
		{Sighting{Thing: juno, Sure: true}, "A photo of a dog in the snow.", "A photo of Juno, a dog, in the snow."},
		{Sighting{Thing: bag, Sure: true}, "A red bag on a chair.", "My work bag on a chair."},
		{Sighting{Thing: juno, Sure: true}, "A black dog and a white dog.", ""},
		{Sighting{Thing: juno, Sure: true}, "Two dogs on a beach.", ""},
		{Sighting{Thing: juno, Sure: true}, "A dog bed on the floor.", ""},
		{Sighting{Thing: juno, Sure: true, Part: true}, "A dog in a park.", ""},
		{Sighting{Thing: juno}, "A dog in a park.", ""},
	} {
		if got, named := c.Into(c.caption); named != (c.want != "") || named && got != c.want {
			t.Errorf("%q gives %q, want %q", c.caption, got, c.want)
		}
	}
}

func TestAnyNameIsRefusedOrStoredAndFoundAgain(t *testing.T) {
	folders := models.FoldersIn(t.TempDir())
	modelstest.Property(t, func(t *rapid.T) {
		name := rapid.StringOf(rapid.RuneFrom([]rune(`aZé/\.. ($犬Ж"`+"\n\x00\u0301\u202e"))).Draw(t, "name")
		tidy, err := Tidy(name)
		if err != nil {
			return
		}
		thing := Thing{Name: tidy, Noun: "dog", Photos: []Vector{{0: 0.6, 767: -0.8}}}
		err = Change(folders, func(book *Book) error { return book.Add(thing) })
		book, loadErr := Load(folders)
		found, findErr := book.Find(strings.ToUpper(name))
		if err := errors.Join(err, loadErr, findErr); err != nil || found.Name != tidy || found.Photos[0] != thing.Photos[0] {
			t.Fatal(found, err)
		}
		if plain := book.Unnamed("Here is " + tidy + " today"); !strings.Contains(plain, "a dog") || !errors.Is(book.Add(thing), ErrTaken) {
			t.Fatal(plain)
		}
		if err := Change(folders, func(book *Book) error { return book.Forget(name) }); err != nil {
			t.Fatal(err)
		}
	})
}

func TestChangesAtTheSameTimeAreAllKeptAndAnUnreadableBookIsLeftAlone(t *testing.T) {
	folders := models.FoldersIn(t.TempDir())
	var all sync.WaitGroup
	for name := range strings.FieldsSeq("a b c d e f") {
		all.Go(func() {
			if err := Change(folders, func(book *Book) error { return book.Add(Thing{Name: name, Noun: "cat"}) }); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if book, err := Load(folders); err != nil || len(book.Things) != 6 || !errors.Is(book.Rename("a", "B"), ErrTaken) || book.Rename("a", "A") != nil {
		t.Fatal(book, err)
	}
	for _, content := range []string{`{"format": 2}`, `{"format": 1, "things": [{"na`, `{"things": [{"name": "a", "noun": "b", "photos": ["AAAA"]}]}`} {
		path := modelstest.Write(t, filepath.Join(folders.Data, FileName), content)
		if Change(folders, func(*Book) error { return nil }) == nil || modelstest.Read(t, path) != content {
			t.Errorf("%s was written over", content)
		}
	}
}

// school has the real models.
type school struct {
	testing.TB
	model   *captioner.Captioner
	folders models.Folders
}

func newSchool(t testing.TB) school {
	t.Helper()
	store := modelstest.Store(t, models.DefaultCaptioner, models.Sorter)
	model, err := captioner.Open(t.Context(), store, captioner.Options{Device: "cpu"})
	modelstest.Must(t, err)
	t.Cleanup(func() { modelstest.Must(t, model.Close()) })
	return school{t, model, store.Folders()}
}

func (s school) open(path string) image.Image {
	s.Helper()
	photo, err := picture.Open(path)
	modelstest.Must(s, err)
	return photo.Image
}

func (s school) photosOf(subject string) (photos []image.Image) {
	s.Helper()
	entries, err := os.ReadDir(modelstest.Shared(s, "own-things", subject))
	modelstest.Must(s, err)
	for _, entry := range entries {
		photos = append(photos, s.open(modelstest.Shared(s, "own-things", subject, entry.Name())))
	}
	return photos
}

func (s school) teach(lesson *Lesson, photos ...image.Image) (Thing, error) {
	s.Helper()
	for _, photo := range photos {
		modelstest.Must(s, lesson.Show(s.Context(), "", s.model.Look(photo)))
	}
	return lesson.Teach(s.Context(), s.folders)
}

func (s school) sees(book *Book, scene *captioner.Scene) (names []string) {
	s.Helper()
	found, err := book.Look(s.Context(), scene)
	modelstest.Must(s, err)
	for _, one := range found {
		names = append(names, one.Name)
	}
	return slices.Sorted(slices.Values(names))
}

// pasted puts a photo in a scene, at a share of its shorter side, and a share of the way across and down.
func pasted(photo, scene image.Image, size, across, down float64) image.Image {
	room := scene.Bounds().Size()
	side := int(size * float64(min(room.X, room.Y)))
	return imaging.Paste(scene, imaging.Resize(photo, side, side, imaging.Lanczos), image.Pt(int(across*float64(room.X-side)), int(down*float64(room.Y-side))))
}

func TestTeachingAndRecognising(t *testing.T) {
	s := newSchool(t)
	dog, clock := s.photosOf("dog6"), s.photosOf("clock")
	lesson := &Lesson{Name: "Juno", New: true}
	juno, err := s.teach(lesson, dog[0], dog[1], imaging.Blur(dog[2], 8), imaging.Clone(dog[0]), clock[0], imaging.New(99, 99, color.Black))
	modelstest.Must(t, err)
	var objections []Objection
	for _, photo := range lesson.Photos {
		objections = append(objections, photo.Objection)
	}
	if len(juno.Photos) != 3 || juno.Noun != "dog" || !juno.Pet || lesson.Photos[2].Flaw != captioner.Blurred || !slices.Equal(objections[3:], []Objection{Repeated, Unrelated, Blank}) {
		t.Fatal(juno.Noun, juno.Pet, len(juno.Photos), objections, lesson.Photos[2].Flaw)
	}
	_, err = s.teach(&Lesson{Name: "my clock", Noun: "A clock"}, clock[:3]...)
	book, loadErr := Load(s.folders)
	modelstest.Must(t, err, loadErr)

	street := s.open(modelstest.Photos(t, 1)[0])
	for _, c := range []struct {
		photo image.Image
		want  []string
	}{{dog[3], []string{"Juno"}}, {pasted(clock[4], street, 0.5, 1, 1), []string{"my clock"}}, {s.photosOf("dog3")[0], nil}, {street, nil}} {
		if got := s.sees(book, s.model.Look(c.photo)); !slices.Equal(got, c.want) {
			t.Errorf("saw %q, want %q", got, c.want)
		}
	}
	_, err = book.Deny(t.Context(), s.model.Look(dog[3]), "juno")
	if got := s.sees(book, s.model.Look(dog[3])); err != nil || got != nil || s.sees(book, s.model.Look(dog[0])) == nil {
		t.Error("after a denial it saw", got, err)
	}

	person := s.open(modelstest.Root("assets", "general", "astronaut.jpg"))
	if _, err := s.teach(&Lesson{Name: "Eileen"}, person); !errors.Is(err, ErrPerson) {
		t.Error("a person gave", err)
	}
	if _, err := s.teach(&Lesson{Name: "Again", New: true}, clock[0], clock[0], clock[0]); !errors.Is(err, ErrTooFew) {
		t.Error("one photo, three times, gave", err)
	}
}
