package ocr

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"descry/captioner/internal/textfile"
	"descry/models/onnx"
)

// A reader's files in the store. It has no settings if the alphabet is within the recogniser.
const (
	DetectorFile   = "detector.onnx"
	RecogniserFile = "recogniser.onnx"
	SettingsFile   = "inference.yml"
)

// ErrNoReader means that a folder does not hold PP-OCR.
var ErrNoReader = errors.New("no text detector and recogniser were found")

// FilesIn finds PP-OCR's two graphs in a folder or just below it, by their shapes, and checks that they load.
func FilesIn(dir string) (map[string]string, error) {
	files := map[string]string{}
	for _, path := range graphsIn(dir, 1) {
		inputs, outputs, err := onnx.Inspect(path)
		if err != nil {
			return nil, err
		}
		if len(inputs) != 1 || len(outputs) != 1 || len(inputs[0].Shape) != 4 {
			continue
		}
		name := map[int]string{4: DetectorFile, 3: RecogniserFile}[len(outputs[0].Shape)]
		if other, taken := files[name]; taken {
			return nil, fmt.Errorf("%s and %s do the same job; keep one", other, path)
		} else if name != "" {
			files[name] = path
		}
	}
	if len(files) != 2 {
		return nil, ErrNoReader
	}
	settings := filepath.Join(filepath.Dir(files[RecogniserFile]), SettingsFile)
	if _, err := os.Stat(settings); err == nil {
		files[SettingsFile] = settings
	}
	reader, err := OpenPaddle(files, onnx.Options{Device: onnx.Device{Provider: onnx.CPU}})
	if err != nil {
		return nil, err
	}
	return files, reader.Close()
}

func graphsIn(dir string, depth int) (paths []string) {
	entries, _ := os.ReadDir(dir) // A file has no entries.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); strings.HasPrefix(entry.Name(), ".") {
			continue
		} else if strings.EqualFold(filepath.Ext(path), ".onnx") {
			paths = append(paths, path)
		} else if depth > 0 {
			paths = append(paths, graphsIn(path, depth-1)...)
		}
	}
	return paths
}

// OpenPaddle loads files, which gives the path for each of the names above.
func OpenPaddle(files map[string]string, options onnx.Options) (*Paddle, error) {
	p := &Paddle{}
	options.Frugal = true
	var classes int
	var err error
	if p.detector, _, err = openNetwork(files[DetectorFile], options); err == nil {
		p.recogniser, classes, err = openNetwork(files[RecogniserFile], options)
	}
	var characters []string
	if err == nil {
		characters, err = p.characters(files[SettingsFile])
	}
	if p.alphabet = slices.Concat([]string{""}, characters, []string{" "}); err == nil && classes > 0 && classes != len(p.alphabet) {
		err = fmt.Errorf("the recogniser needs its own %s beside it, with %d characters", SettingsFile, classes-2)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func openNetwork(path string, options onnx.Options) (opened network, lastSize int, err error) {
	inputs, outputs, err := onnx.Inspect(path)
	if err != nil {
		return network{}, 0, err
	}
	opened.signature = onnx.Signature{Inputs: []string{inputs[0].Name}, Outputs: []string{outputs[0].Name}}
	opened.Session, err = onnx.Open(path, opened.signature, options)
	return opened, int(outputs[0].Shape[len(outputs[0].Shape)-1]), err
}

func (p *Paddle) characters(settingsPath string) ([]string, error) {
	if settingsPath == "" {
		note, err := p.recogniser.Note("character")
		return strings.Split(strings.TrimSuffix(note, "\n"), "\n"), err
	}
	var settings struct {
		PostProcess struct {
			Characters []string `yaml:"character_dict"`
		} `yaml:"PostProcess"`
	}
	text, err := textfile.Read(settingsPath)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &settings)
	}
	return settings.PostProcess.Characters, err
}
