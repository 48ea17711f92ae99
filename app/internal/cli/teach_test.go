package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"descry/app/internal/narrator"
	"descry/models"
	"descry/models/modelstest"
)

func TestTeachingCorrectingAndBackingUp(t *testing.T) {
	u := newUser(t, models.DefaultCaptioner, models.Sorter)
	cat := func(number string) string { return modelstest.Shared(t, "own-things", "cat", number+".jpg") }
	const name = "Мурка / No. 2"
	_, said := u.run(Failed, "teach", name, cat("00"), cat("01"))
	u.hears(said, "at least 3 different photos")
	out, said := u.run(Done, "teach", "--kind", "cat", name, cat("00"), cat("01"), cat("01"), cat("02"))
	u.hears(out+said, "Learned "+name+": cat, from 3 photos.", "01.jpg is the same as another photo")
	_, said = u.run(Failed, "teach", strings.ToUpper(name), cat("00"), cat("01"), cat("02"))
	u.hears(said, "is already the name of a thing", "descry things add")
	u.run(Done, "things", "rename", name, "Murka")
	u.run(Done, "correct", cat("04"), "Murka in her basket")
	u.run(Failed, "correct", cat("04"), " . ")
	u.hears(modelstest.Read(t, filepath.Join(u.home, "corrections", "metadata.jsonl")), `"text":"A cat in her basket."`)
	_, said = u.run(Failed, "train", "--name", "mine")
	u.hears(said, "too few pictures for an adapter")

	file, restored := filepath.Join(t.TempDir(), "mine.zip"), newUser(t, models.DefaultCaptioner, models.Sorter)
	u.run(Done, "backup", file)
	u.run(Failed, "backup", file)
	restored.run(Done, "restore", file)
	out, _ = restored.run(Done, "describe", "--json", cat("03"), cat("04"))
	first, second, _ := strings.Cut(out, "\n")
	named, fixed := decode[narrator.Result](t, first), decode[narrator.Result](t, second)
	if !strings.Contains(named.Speech, "Murka, a") || strings.Contains(named.Caption, "Murka") || !slices.Equal(named.Things, []string{"Murka"}) {
		t.Errorf("%+v", named)
	}
	if fixed.Speech != "04.jpg: Murka in her basket." || !fixed.Corrected || fixed.Caption != "A cat in her basket." {
		t.Errorf("%+v", fixed)
	}

	u.run(Failed, "corrections", "delete", "2")
	u.run(Done, "corrections", "delete", "1")
	u.run(Done, "things", "forget", "murka")
	_, said = u.run(Failed, "backup", "--replace", file)
	u.hears(said, "nothing has been taught")
}
