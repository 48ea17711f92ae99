package dataset

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"descry/models/modelstest"
)

type files = map[string]string

// load reads a folder that holds the files, and the pictures a.jpg and b.jpg in images.
func load(t *testing.T, given files) (*Set, error) {
	t.Helper()
	dir, all := t.TempDir(), files{"images/a.jpg": "picture", "images/b.jpg": "picture"}
	maps.Copy(all, given)
	for name, content := range all {
		modelstest.Write(t, filepath.Join(dir, name), content)
	}
	return Load(dir)
}

func captionsOf(set *Set) map[string][]string {
	captions := map[string][]string{}
	for _, example := range set.Examples {
		captions[filepath.Base(example.Path)] = example.Captions
	}
	return captions
}

var clean = map[string][]string{"a.jpg": {"A dog, running.", "A café."}, "b.jpg": {`A "red" bus.`}}

var layoutSamples = map[string]files{
	"COCO": {"annotations/captions.json": `{"images": [{"id": 1, "file_name": "a.jpg"}, {"id": "2", "file_name": "b.jpg"}],
		"annotations": [{"image_id": 1, "caption": "A dog, running."}, {"image_id": 2, "caption": "A \"red\" bus."}, {"image_id": "1", "caption": "A café. "}]}`},
	"Karpathy": {"dataset.json": `{"images": [{"filepath": "images", "filename": "a.jpg", "split": "restval", "sentences": [{"raw": "A dog, running."}, {"tokens": ["A", "café."]}]},
		{"filename": "b.jpg", "split": "val", "sentences": [{"raw": "A \"red\" bus."}]}]}`},
	"Flickr8k": {"Flickr8k.token.txt": "a.jpg#0\tA dog, running.\na.jpg#1\tA café.\nb.jpg#0\tA \"red\" bus.\n", "Flickr8k.lemma.token.txt": "a.jpg#0\tA dog run\n"},
	"JSON lines": {"metadata.jsonl": `{"file_name": "images/a.jpg", "text": ["A dog, running.", "A café."], "likes": 3}` + "\n\n" +
		`{"file_name": "b.jpg", "text": "A \"red\" bus."}`},
	"CSV":          {"captions.csv": "image,caption\na.jpg,\"A dog, running.\"\na.jpg,A café.\nb.jpg,\"A \"\"red\"\" bus.\"\n"},
	"typed CSV":    {"captions.txt": "image, caption\na.jpg, A dog, running.\na.jpg, A café.\nb.jpg, A \"red\" bus."},
	"headless TSV": {"captions.tsv": "a.jpg\tA dog, running.\na.jpg\tA café.\nb.jpg\tA \"red\" bus.\n"},
	"spreadsheet":  {"CAPTIONS.CSV": "sep=;\nOur photos, 2026;;\n;;\nCaption 1;File Name;Caption 2\nA dog, running.;IMAGES\\A.JPG;A café.\n;;\n\"A \"\"red\"\" bus.\";b;\n"},
	"beside each":  {"images/a.txt": "A dog, running.\n\nA café.\n", "images/b.jpg.TXT": `A "red" bus.`, "README.txt": "Our photos."},
}

func TestEveryLayoutReadsTheSameHoweverItIsSaved(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for saved, save := range map[string]func(string) string{
		"clean":   func(text string) string { return text },
		"Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n\r\n" },
		"old Mac": func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16":  func(text string) string { encoded, _ := utf16.String(text); return encoded },
	} {
		for name, sample := range layoutSamples {
			t.Run(name+", "+saved, func(t *testing.T) {
				given := files{}
				for file, content := range sample {
					given[file] = save(content)
				}
				set, err := load(t, given)
				modelstest.Must(t, err)
				if diff := cmp.Diff(clean, captionsOf(set)); diff != "" || set.Skipped != nil {
					t.Errorf("skipped %v; captions (-want +got):\n%s", set.Skipped, diff)
				}
			})
		}
	}
}

func TestBadEntriesAreNamedAndSkipped(t *testing.T) {
	set, err := load(t, files{
		"cats/c.jpg": "picture", "dogs/c.jpg": "picture",
		"captions.csv": "image,caption\na.jpg,A dog.\nb.jpg, \ngone.jpg,A cat.\ngone.jpg,A cat again.\nc.jpg,Which one?\ncats/a.jpg,Not that one.\n",
	})
	modelstest.Must(t, err)
	want := map[string]error{"b.jpg": ErrEmptyCaption, "gone.jpg": ErrMissing, "c.jpg": ErrAmbiguous, "a.jpg": ErrMissing}
	for _, skipped := range set.Skipped {
		if !errors.Is(skipped.Reason, want[filepath.Base(skipped.Source)]) {
			t.Errorf("skipped %v", skipped)
		}
	}
	if len(set.Skipped) != len(want) || !cmp.Equal(captionsOf(set), map[string][]string{"a.jpg": {"A dog."}}) {
		t.Errorf("%+v", set)
	}
}

func TestWhatCannotBeUsedIsRefusedWithItsCauseAndTheLayouts(t *testing.T) {
	for cause, given := range map[string]files{
		"no captions":                     {},
		"missing":                         {"c.csv": "image,caption\ngone.jpg,A cat.\n"},
		"line 2 is not UTF-8":             {"c.csv": "image,caption\na.jpg,A caf\xe9.\n"},
		"line 2 is not valid JSON":        {"c.json": "{\n,}"},
		"line 2: a quotation mark":        {"c.csv": "image,caption\na.jpg,\"A dog\nb.jpg,A bus\n"},
		"line 2: it has more cells":       {"c.csv": "caption,image\nA dog, running,a.jpg\n"},
		`line 2: the split "later" is no`: {"c.csv": "image,caption,split\na.jpg,A dog,later\n"},
	} {
		if _, err := load(t, given); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), Layouts) {
			t.Errorf("want %q: %v", cause, err)
		}
	}
}

func TestAGivenSplitIsUsed(t *testing.T) {
	for name, given := range map[string]files{
		"field":  layoutSamples["Karpathy"],
		"column": {"c.csv": "image,caption,Split\na.jpg,A dog,TRAIN\nb.jpg,A bus,Dev\n"},
		"files":  {"train.csv": "image,caption\na.jpg,A dog\n", "captions_val2017.csv": "image,caption\nb.jpg,A bus\n"},
		"lists":  {"x.token.txt": "a.jpg#0\tA dog\nb.jpg#0\tA bus", "Flickr_8k.trainImages.txt": "a.jpg\n", "Flickr_8k.devImages.txt": "B.JPG\r\n"},
	} {
		set, err := load(t, given)
		if modelstest.Must(t, err); set.Examples[0].Split != Train || set.Examples[1].Split != Validation || set.HeldOut() != Validation {
			t.Errorf("%s: %+v", name, set)
		}
	}
}

func TestASetWithNoSplitHoldsOutATenthOrEnoughToCompare(t *testing.T) {
	modelstest.Property(t, func(t *rapid.T) {
		count := rapid.IntRange(2, 300).Draw(t, "count")
		var sets [2]Set
		for i := range sets { // the same pictures, in two folders
			for n := range count {
				sets[i].Examples = append(sets[i].Examples, Example{Path: fmt.Sprintf("/%d/%d.jpg", i, n)})
			}
			sets[i].holdOut()
		}
		if held := len(sets[0].In(Validation)); held < max(1, count/10, min(count/5, 10)) || held > max(count/10+1, min(count/5, 10)) || len(sets[0].In(Train)) != count-held {
			t.Errorf("%d are held out", held)
		}
		for n := range count {
			if sets[0].Examples[n].Split != sets[1].Examples[n].Split {
				t.Fatal("the split changed when the folder moved")
			}
		}
	})
}

func TestFlickr8k(t *testing.T) {
	set, err := Load(modelstest.Shared(t, "flickr8k"))
	if modelstest.Must(t, err); len(set.In(Train)) != 6000 || len(set.In(Validation)) != 1000 || len(set.Examples[0].Captions) != 5 || len(set.Skipped) != 1 {
		t.Errorf("%d and %d pictures, with these skipped: %v", len(set.In(Train)), len(set.In(Validation)), set.Skipped)
	}
}

func FuzzCaptionFile(f *testing.F) {
	extensions := []string{".json", ".jsonl", ".csv", ".tsv", ".txt"}
	for _, sample := range layoutSamples {
		for name, content := range sample {
			f.Add(uint8(slices.Index(extensions, extension(name))), content)
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, content string) {
		set, err := load(t, files{"captions" + extensions[int(kind)%len(extensions)]: content})
		if err != nil {
			return
		}
		for _, example := range set.Examples {
			if _, err := os.Stat(example.Path); err != nil || len(example.Captions) == 0 || slices.Contains(example.Captions, "") {
				t.Errorf("%+v: %v", example, err)
			}
		}
	})
}
