package metrics

import (
	"errors"
	"fmt"
	"strings"

	"descry/captioner/internal/textfile"
)

type annotation struct {
	ImageID textfile.ID `json:"image_id"`
	Caption *string     `json:"caption"`
}

// captionFile is a file in either of COCO's layouts.
type captionFile struct {
	annotations []annotation
	isResults   bool // a bare list, and not an object with "annotations"
}

// ReadItems pairs the candidates in a COCO results file with the references in
// a COCO annotations file, in the candidates' order. References for pictures
// that have no candidate are left out.
func ReadItems(candidatesPath, referencesPath string) ([]Item, error) {
	candidates, err := readCaptionFile(candidatesPath)
	if err != nil {
		return nil, fmt.Errorf("reading candidates from %s: %w", candidatesPath, err)
	}
	references, err := readCaptionFile(referencesPath)
	if err != nil {
		return nil, fmt.Errorf("reading references from %s: %w", referencesPath, err)
	}
	if !candidates.isResults && references.isResults {
		return nil, fmt.Errorf("the files look swapped: %s is laid out as references, and %s as candidates",
			candidatesPath, referencesPath)
	}

	byImage := make(map[textfile.ID][]string)
	for _, reference := range references.annotations {
		byImage[reference.ImageID] = append(byImage[reference.ImageID], *reference.Caption)
	}
	items := make([]Item, len(candidates.annotations))
	seen := make(map[textfile.ID]int)
	for i, candidate := range candidates.annotations {
		id := candidate.ImageID
		if first, repeated := seen[id]; repeated {
			return nil, fmt.Errorf("%s: entries %d and %d are both for image %s; give one candidate for each picture",
				candidatesPath, first+1, i+1, id)
		}
		if byImage[id] == nil {
			return nil, fmt.Errorf("%s: image %s has no references in %s", candidatesPath, id, referencesPath)
		}
		seen[id] = i
		items[i] = Item{Candidate: *candidate.Caption, References: byImage[id]}
	}
	return items, nil
}

func readCaptionFile(path string) (captionFile, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return captionFile{}, err
	}
	file := captionFile{isResults: strings.HasPrefix(strings.TrimSpace(text), "[")}
	if file.isResults {
		err = textfile.Unmarshal(text, &file.annotations)
	} else {
		err = textfile.Unmarshal(text, &struct{ Annotations *[]annotation }{&file.annotations})
	}
	if err != nil {
		return captionFile{}, fmt.Errorf("it is not in COCO's layout: %w", err)
	}
	if len(file.annotations) == 0 {
		return captionFile{}, errors.New(`it has no captions: expected a list of entries with "image_id" and "caption", alone or under "annotations"`)
	}
	for i, entry := range file.annotations {
		if entry.ImageID == "" || entry.Caption == nil {
			return captionFile{}, fmt.Errorf(`entry %d needs both "image_id" and "caption"`, i+1)
		}
	}
	return file, nil
}
