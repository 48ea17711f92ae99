package metrics

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	someCandidates = `[{"image_id": "7", "caption": "a dog"}, {"image_id": "b.jpg", "caption": ""}]`
	someReferences = `{"annotations": [{"image_id": "b.jpg", "caption": "A bird."}, {"image_id": 7, "caption": "A dog."},
		{"image_id": 8, "caption": "A cat."}, {"image_id": 7, "caption": "A pup."}]}`
)

func readItemsFrom(t *testing.T, candidates, references string) ([]Item, error) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range map[string]string{"candidates.json": candidates, "references.json": references} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return ReadItems(filepath.Join(folder, "candidates.json"), filepath.Join(folder, "references.json"))
}

func TestReadItemsPairsByImage(t *testing.T) {
	got, err := readItemsFrom(t, "\ufeff"+someCandidates, someReferences)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Item{{"a dog", []string{"A dog.", "A pup."}}, {"", []string{"A bird."}}}, got); diff != "" {
		t.Errorf("items (-want +got):\n%s", diff)
	}
}

func TestReadItemsNamesTheMistake(t *testing.T) {
	for _, test := range []struct{ candidates, references, want string }{
		{someReferences, someCandidates, "look swapped"},
		{`[{"image_id": 9, "caption": "a"}]`, someReferences, "image 9 has no references"},
		{`[{"image_id": 7, "caption": "a"}, {"image_id": "7", "caption": "b"}]`, someReferences, "entries 1 and 2 are both for image 7"},
		{`[{"image_id": 7, "text": "a"}]`, someReferences, `entry 1 needs both`},
		{`[{"image_id": [7], "caption": "a"}]`, someReferences, "a number or a string"},
		{"[\n{,]", someReferences, "line 2 is not valid JSON"},
		{someCandidates, `{"images": []}`, "references.json: it has no captions"},
	} {
		if _, err := readItemsFrom(t, test.candidates, test.references); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error = %v, want one with %q", err, test.want)
		}
	}
}
