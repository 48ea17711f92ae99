package lockfile

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestNoChangeIsLostAndAFailedOneChangesNothing(t *testing.T) {
	const writers = 20
	path, refusal := filepath.Join(t.TempDir(), "new", "tally"), errors.New("refused")
	var all sync.WaitGroup
	for i := range 2 * writers {
		want := []error{nil, refusal}[i%2]
		all.Go(func() {
			err := Replace(path, func() ([]byte, error) {
				tally, _ := os.ReadFile(path) // The first finds none.
				return append(tally, '|'), want
			})
			if !errors.Is(err, want) {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if tally, err := os.ReadFile(path); len(tally) != writers {
		t.Errorf("%q, %v", tally, err)
	}
}
