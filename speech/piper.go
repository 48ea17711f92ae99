package speech

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"descry/models"
	"descry/models/onnx"
)

// piperSettings is a Piper voice's JSON file.
type piperSettings struct {
	Audio struct {
		SampleRate int `json:"sample_rate"`
	}
	ESpeak    struct{ Voice string }
	Inference struct {
		Noise      float32 `json:"noise_scale"`
		Length     float32 `json:"length_scale"`
		NoiseWidth float32 `json:"noise_w"`
	}
	Speakers int                `json:"num_speakers"`
	IDs      map[string][]int64 `json:"phoneme_id_map"`
}

const settingsSuffix = ".onnx.json"

func readPiperSettings(path string) (settings piperSettings, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	if rate := settings.Audio.SampleRate; err == nil && (rate < 8000 || rate > 96000 || settings.ESpeak.Voice == "" || settings.IDs["^"] == nil) {
		err = errors.New("they are not those of a Piper voice that uses espeak-ng")
	}
	if err != nil {
		return settings, fmt.Errorf("reading the voice's settings: %w", err)
	}
	return settings, nil
}

// ErrNoVoice means that a folder holds no Piper voice.
var ErrNoVoice = errors.New("no voice was found")

// Recognise returns the import for a folder that holds one Piper voice, having loaded it. The caller names it.
func Recognise(dir string) (models.Import, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return models.Import{}, err
	}
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		return !strings.HasSuffix(entry.Name(), settingsSuffix) || strings.HasPrefix(entry.Name(), ".")
	})
	if len(entries) == 0 {
		return models.Import{}, ErrNoVoice
	} else if len(entries) > 1 {
		return models.Import{}, fmt.Errorf("%s holds %d voices; put one in a folder of its own", dir, len(entries))
	}
	settings := entries[0].Name()
	network := strings.TrimSuffix(settings, ".json")
	files := map[string]string{settings: filepath.Join(dir, settings), network: filepath.Join(dir, network)}
	voice, err := loadPiper(files[settings], files[network])
	if err != nil {
		return models.Import{}, err
	}
	return models.Import{Role: models.Voice, Files: files}, voice.Close()
}

// piper is a VITS network that turns espeak-ng's phonemes into sound.
type piper struct {
	*onnx.Session
	settings piperSettings
}

func openPiper(installed *models.Installed) (Voice, error) {
	at := slices.IndexFunc(installed.Files, func(file models.File) bool { return strings.HasSuffix(file.Name, settingsSuffix) })
	if at < 0 {
		return nil, &models.Error{Model: installed.Name, Err: models.ErrDamaged}
	}
	paths, err := installed.Paths(installed.Files[at].Name, strings.TrimSuffix(installed.Files[at].Name, ".json"))
	if err != nil {
		return nil, err
	}
	return loadPiper(paths[0], paths[1])
}

func loadPiper(settingsPath, networkPath string) (Voice, error) {
	settings, err := readPiperSettings(settingsPath)
	if err != nil {
		return nil, err
	}
	signature := onnx.Signature{Inputs: []string{"input", "input_lengths", "scales"}, Outputs: []string{"output"}}
	if settings.Speakers > 1 {
		signature.Inputs = append(signature.Inputs, "sid")
	}
	// The CPU is many times faster than speech, and does not wait behind a caption for the graphics card.
	session, err := onnx.Open(networkPath, signature, onnx.Options{Device: onnx.Device{Provider: onnx.CPU}, Frugal: true})
	if err != nil {
		return nil, err
	}
	return &piper{session, settings}, nil
}

func (p *piper) Synthesise(ctx context.Context, text string, rate Rate) (Sound, error) {
	if err := rate.Check(); err != nil {
		return nil, err
	}
	phonemes, err := p.phonemes(ctx, text)
	if err != nil || phonemes == "" {
		return nil, err
	}
	const start, pad, end = "^", "_", "$"
	known := p.settings.IDs
	ids := slices.Concat(known[start], known[pad])
	for _, phoneme := range norm.NFD.String(phonemes) {
		if id, found := known[string(phoneme)]; found {
			ids = append(append(ids, id...), known[pad]...)
		}
	}
	ids = append(ids, known[end]...)

	scales := p.settings.Inference
	outputs, err := p.Run(ctx, onnx.Tensors{
		"input":         onnx.NewTensor(ids, 1, len(ids)),
		"input_lengths": onnx.NewTensor([]int64{int64(len(ids))}, 1),
		"scales":        onnx.NewTensor([]float32{scales.Noise, scales.Length, scales.NoiseWidth}, 3),
		"sid":           onnx.NewTensor([]int64{0}, 1),
	}, nil)
	if err != nil {
		return nil, err
	}
	pause := make(Sound, SampleRate/10)
	if strings.HasSuffix(text, ",") { // The voice leaves enough of its own.
		pause = nil
	}
	return append(resampled(outputs["output"].Floats(), p.settings.Audio.SampleRate), pause...).atRate(rate), nil
}

// languageSwitch is how espeak-ng marks a word of another language.
var languageSwitch = regexp.MustCompile(`\([a-z-]+\)`)

// phonemes asks for each clause alone, because espeak-ng drops the punctuation that the voice takes its tune from.
func (p *piper) phonemes(ctx context.Context, text string) (string, error) {
	var words []string
	for rest := text + " "; rest != ""; {
		clause, mark := rest, ""
		if found := clauseEnd.FindStringIndex(rest); found != nil {
			clause, mark = rest[:found[1]], rest[found[0]:][:1]
		}
		rest = rest[len(clause):]
		spelt, err := espeak(ctx, clause, "-q", "--ipa", "-v", p.settings.ESpeak.Voice)
		if err != nil {
			return "", err
		}
		if found := strings.Fields(languageSwitch.ReplaceAllString(string(spelt), "")); len(found) > 0 {
			words = append(words, found...)
			words[len(words)-1] += mark
		}
	}
	return strings.Join(words, " "), nil
}
