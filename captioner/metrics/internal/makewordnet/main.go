// Command makewordnet writes METEOR's table of synonyms from the database files
// of WordNet 3.0:
//
//	makewordnet WORDNET_FOLDER OUTPUT.txt.gz
//
// A line of the table is either a set of synonyms, parted by spaces, or an
// irregular form, a tab, and its base forms. Phrases are left out, because
// METEOR looks up one word at a time.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: makewordnet WORDNET_FOLDER OUTPUT.txt.gz")
	}
	if err := writeTable(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func writeTable(folder, output string) error {
	var lines []string
	for _, partOfSpeech := range []string{"noun", "verb", "adj", "adv"} {
		index, indexErr := os.ReadFile(filepath.Join(folder, "index."+partOfSpeech))
		exceptions, exceptionsErr := os.ReadFile(filepath.Join(folder, partOfSpeech+".exc"))
		if err := errors.Join(indexErr, exceptionsErr); err != nil {
			return fmt.Errorf("reading WordNet: %w", err)
		}
		lines = slices.Concat(lines, synsetLines(string(index)), irregularLines(string(exceptions)))
	}
	slices.Sort(lines)

	var table bytes.Buffer
	compressor := gzip.NewWriter(&table)
	_, err := fmt.Fprintln(compressor, strings.Join(slices.Compact(lines), "\n"))
	if err := errors.Join(err, compressor.Close()); err != nil {
		return fmt.Errorf("compressing the table: %w", err)
	}
	return os.WriteFile(output, table.Bytes(), 0o644)
}

// synsetLines inverts an index, whose lines start with a word and end with the
// eight-digit numbers of its synsets.
func synsetLines(index string) []string {
	members := make(map[string][]string)
	for line := range strings.Lines(index) {
		fields := strings.Fields(line)
		isLicence := strings.HasPrefix(line, " ")
		if isLicence || len(fields) == 0 || strings.Contains(fields[0], "_") {
			continue
		}
		for _, field := range fields[1:] {
			if len(field) == 8 {
				members[field] = append(members[field], fields[0])
			}
		}
	}
	var lines []string
	for _, words := range members {
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func irregularLines(exceptions string) []string {
	var lines []string
	for line := range strings.Lines(exceptions) {
		if form, bases, ok := strings.Cut(strings.TrimSpace(line), " "); ok && !strings.Contains(form, "_") {
			lines = append(lines, form+"\t"+bases)
		}
	}
	return lines
}
