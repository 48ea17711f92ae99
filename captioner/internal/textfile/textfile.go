// Package textfile reads text as people's editors and spreadsheets save it.
package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is several times the size of COCO's largest caption file.
const MaxBytes = 512_000_000

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns a file's text, with no byte-order mark and with line feeds alone.
func Read(path string) (string, error) {
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() || info.Size() > MaxBytes {
		return "", fmt.Errorf("it must be an ordinary file of at most %d MB", MaxBytes/1_000_000)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, valid, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), raw)
	if err != nil {
		return "", fmt.Errorf("line %d is not UTF-8: save the file as UTF-8", 1+bytes.Count(raw[:valid], []byte("\n")))
	}
	return lineEndings.Replace(string(text)), nil
}

// Unmarshal decodes JSON, and names the line of a fault in its syntax.
func Unmarshal(text string, into any) error {
	err := json.Unmarshal([]byte(text), into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	return err
}

// ID is written in JSON as a number or a string: 42 and "42" are the same.
type ID string

// UnmarshalJSON reads either form.
func (id *ID) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*json.Number)(id)) != nil && json.Unmarshal(data, (*string)(id)) != nil {
		return errors.New("an id must be a number or a string")
	}
	return nil
}
