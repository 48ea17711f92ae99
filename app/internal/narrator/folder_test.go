package narrator

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/adrg/xdg"

	"descry/models"
	"descry/models/modelstest"
)

func TestAFolderGivesWayOutlivesARestartAndIsSavedBesideWhatIsThere(t *testing.T) {
	store, dir := modelstest.Store(t, models.DefaultCaptioner, models.Sorter), t.TempDir()
	const pictures = 4
	for i := range pictures {
		modelstest.Write(t, filepath.Join(dir, fmt.Sprint(i, ".jpg")), modelstest.Read(t, sample("cat.jpg")))
	}
	n, heard := start(t, store)
	heard.next(ready)
	n.Describe([]string{dir})
	heard.next("0.jpg: ")
	n.Describe([]string{sample("coffee.jpg")})
	heard.next("coffee")
	if done, _, going := n.Folder(); !going || len(done) == pictures {
		t.Fatalf("%d were done before the newer request, and going is %v", len(done), going)
	}
	modelstest.Must(t, n.Close())

	n, heard = start(t, store)
	for said := ""; !strings.Contains(said, folderResumed); {
		said = <-heard.said
	}
	for going := true; going; time.Sleep(50 * time.Millisecond) {
		_, _, going = n.Folder()
	}
	if all := n.History(" cat "); len(all) != pictures {
		t.Errorf("the history has %d of them", len(all))
	}

	was := xdg.UserDirs.Documents
	t.Cleanup(func() { xdg.UserDirs.Documents = was })
	xdg.UserDirs.Documents = t.TempDir()
	own := modelstest.Write(t, filepath.Join(xdg.UserDirs.Documents, exportHeadings.Title+".csv"), "mine")
	n.SaveFolder(false)
	saved, err := filepath.Glob(filepath.Join(xdg.UserDirs.Documents, "* 2.csv"))
	if err != nil || len(saved) != 1 || strings.Count(modelstest.Read(t, saved[0]), "\n") != 1+pictures || modelstest.Read(t, own) != "mine" {
		t.Error(saved, err)
	}
}
