package history

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"descry/models"
	"descry/models/modelstest"
)

const formatOne = `{"format":1}
{"time":"2026-12-01T10:00:00Z","name":"cat.jpg","file":"file:///caf%E9/cat.jpg","taken":"2020-05-01T09:30:00Z","text":"A cat on a mat."}
{"time":"2026-12-02T10:00:00Z","name":"dog.jpg","text":"A Dog on a mat.","batch":7}
`

func stored(t testing.TB, content string) *Store {
	t.Helper()
	s := New(models.FoldersIn(t.TempDir()))
	modelstest.Write(t, s.path(), content)
	return s
}

func names(entries []*Entry) (all string) {
	var each []string
	for _, entry := range entries {
		each = append(each, entry.Name)
	}
	return strings.Join(each, " ")
}

func (s *Store) reopened() *Store { return &Store{dir: s.dir} }

func TestFormatOneOpensAndOnlyWhatIsStoredOutlivesTheProgram(t *testing.T) {
	s := stored(t, formatOne)
	modelstest.Must(t, s.Open(), s.Add(Entry{Name: "screen", Text: "A mat."}, false), s.Add(Entry{Name: "mat.png"}, true))
	if got := names(s.Search("MAT")) + ", " + names(s.Search("mat dog")) + ", " + names(s.Of(7)); got != "mat.png screen dog.jpg cat.jpg, dog.jpg, dog.jpg" {
		t.Error(got)
	}
	modelstest.Must(t, s.Delete(func(entry *Entry) bool { return entry.Name == "dog.jpg" }))
	all := s.reopened().Search("")
	if info, err := os.Stat(s.path()); names(all) != "mat.png cat.jpg" || all[1].File != "/caf\xe9/cat.jpg" || all[1].Taken.Year() != 2020 || err != nil || info.Mode().Perm() != 0o600 {
		t.Error(all, info, err)
	}
}

func TestAKillAtAnyByteLosesNothingThatWasSaved(t *testing.T) {
	const third = `{"time":"2026-12-03T10:00:00Z","name":"third","text":"é"}`
	modelstest.Property(t, func(r *rapid.T) {
		s := stored(t, formatOne+third[:rapid.IntRange(0, len(third)-1).Draw(r, "written")])
		err := errors.Join(s.Open(), s.Add(Entry{Name: "next"}, true), s.reopened().Open())
		if got := names(s.reopened().Search("")); err != nil || got != "next dog.jpg cat.jpg" {
			r.Fatal(got, err)
		}
	})
}

func TestADamagedFileIsSetAsideAndANewerOneLeftAlone(t *testing.T) {
	damaged, newer := strings.Replace(formatOne, `"dog.jpg"`, "\x00", 1), strings.Replace(formatOne, `"format":1`, `"format":2`, 1)
	for content, want := range map[string]struct{ keptAs, names string }{damaged: {".damaged-*", "next cat.jpg"}, newer: {"", ""}} {
		s := stored(t, content)
		told := s.Open()
		modelstest.Must(t, s.Add(Entry{Name: "next"}, true), s.Delete(func(*Entry) bool { return false }))
		kept, _ := filepath.Glob(s.path() + want.keptAs)
		if got := names(s.reopened().Search("")); told == nil || len(kept) != 1 || modelstest.Read(t, kept[0]) != content || got != want.names {
			t.Error(told, kept, got)
		}
	}
}

func TestCaptionsAndNamesStayTextInExports(t *testing.T) {
	entries := []*Entry{{Name: `=SUM(1,2)".jpg`, File: `/a "b" #1.jpg`, Text: "<script>\n-1"}}
	var table, web strings.Builder
	modelstest.Must(t, WriteCSV(&table, Headings{}, entries), WriteHTML(&web, Headings{}, entries))
	if rows, err := csv.NewReader(strings.NewReader(table.String())).ReadAll(); err != nil || rows[1][0] != `'=SUM(1,2)".jpg` || rows[1][2] != entries[0].Text {
		t.Error(rows, err)
	}
	if strings.Contains(web.String(), "<script>") || !strings.Contains(web.String(), `src="file:///a%20%22b%22%20%231.jpg"`) {
		t.Error(web.String())
	}
}

func BenchmarkFiftyThousandEntries(b *testing.B) {
	var content strings.Builder
	content.WriteString(formatOne)
	for i := range 50_000 {
		fmt.Fprintf(&content, `{"time":"2026-12-01T10:00:00Z","name":"IMG_%d.jpg","file":"file:///photos/IMG_%[1]d.jpg","text":"A brown dog is running on a beach with a red ball in its mouth."}`+"\n", i)
	}
	s := stored(b, content.String())
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			modelstest.Must(b, s.reopened().Open())
		}
	})
	modelstest.Must(b, s.Open())
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			s.Search("red ball")
		}
	})
}
