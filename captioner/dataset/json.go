package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"descry/captioner/internal/textfile"
)

func isObject(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

func readCOCO(text string) (entries []entry, err error) {
	var file struct {
		Images []struct {
			ID       textfile.ID
			FileName string `json:"file_name"`
		}
		Annotations []struct {
			ImageID textfile.ID `json:"image_id"`
			Caption *string
		}
	}
	if !isObject(text) {
		return nil, nil
	}
	if err := textfile.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	names := map[textfile.ID]string{}
	for _, image := range file.Images {
		names[image.ID] = image.FileName
	}
	for _, annotation := range file.Annotations {
		if annotation.Caption != nil { // COCO's other files annotate objects
			entries = append(entries, entry{picture: cmp.Or(names[annotation.ImageID], string(annotation.ImageID)), caption: *annotation.Caption})
		}
	}
	return entries, nil
}

func readKarpathy(text string) (entries []entry, err error) {
	var file struct {
		Images []struct {
			FilePath, FileName, Split string
			Sentences                 []struct {
				Raw    string
				Tokens []string
			}
		}
	}
	if !isObject(text) {
		return nil, nil
	}
	if err := textfile.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	for _, image := range file.Images {
		for _, sentence := range image.Sentences {
			split, err := givenSplit(image.Split)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", image.FileName, err)
			}
			caption := cmp.Or(sentence.Raw, strings.Join(sentence.Tokens, " "))
			entries = append(entries, entry{picture: path.Join(image.FilePath, image.FileName), caption: caption, split: split})
		}
	}
	return entries, nil
}

// texts is a string, or a list of them.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]string)(t))
	}
	*t = texts{""}
	return json.Unmarshal(data, &(*t)[0])
}

// readJSONLines takes the same names for its fields as a table does for its columns.
func readJSONLines(text string) (entries []entry, err error) {
	for number, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		found, err := readJSONLine(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number+1, err)
		}
		entries = append(entries, found...)
	}
	return entries, nil
}

func readJSONLine(line string) ([]entry, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(line), &fields); err != nil {
		return nil, err
	}
	var header, row []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var values texts
		if json.Unmarshal(fields[name], &values) == nil { // other fields may hold anything
			header, row = append(header, slices.Repeat([]string{name}, len(values))...), append(row, values...)
		}
	}
	if found := columnsOf(header); found.picture >= 0 {
		return found.entries(row)
	}
	return nil, errors.New(`it has no "file_name"`)
}

func givenSplit(name string) (Split, error) {
	if strings.TrimSpace(name) == "" {
		return "", nil
	}
	if split, known := splitNames[fold(strings.TrimSpace(name))]; known {
		return split, nil
	}
	return "", fmt.Errorf("the split %q is not train, validation or test", name)
}
