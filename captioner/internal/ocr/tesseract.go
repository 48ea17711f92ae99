package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/disintegration/imaging"
	"golang.org/x/image/bmp"

	"descry/models/helper"
)

// Tesseract is the system's own reader. It gives a page's rows all at once.
type Tesseract struct{}

// ErrNoTesseract means that the program is not installed.
var ErrNoTesseract = errors.New("there is nothing to read text with: install Tesseract, or import PP-OCR")

// The confidences of words, from 0 to 1.
const (
	legibleWord = 0.2
	sureNumber  = 0.75
	// wellRead is a page's mean confidence, below which it may be turned or in another script.
	wellRead = 0.75
)

// fewCells is more than a label has, and fewer than are imagined in a photo.
const fewCells = 8

// languages has Tesseract's languages for each script that it can tell, besides Latin.
var languages = map[string]string{
	"Cyrillic": "rus ukr bul srp bel mkd kaz", "Greek": "ell", "Arabic": "ara fas urd", "Hebrew": "heb", "Devanagari": "hin mar nep",
	"Bengali": "ben", "Tamil": "tam", "Telugu": "tel", "Kannada": "kan", "Malayalam": "mal", "Thai": "tha",
	"Korean": "kor", "Hangul": "kor", "Japanese": "jpn", "Katakana": "jpn", "Hiragana": "jpn", "Han": "chi_sim chi_tra jpn",
}

// Read implements Reader.
func (t *Tesseract) Read(ctx context.Context, page *image.NRGBA, effort Effort, found func(Row) bool) error {
	var best reading
	var err error
	if effort == Study {
		best, err = t.attempt(ctx, page, manner{language: "eng", layout: wholePage})
	}
	if err == nil && best.worth < 20 { // a page's layout cannot be found from a word or two, or in a photo
		err = t.improve(ctx, page, manner{language: "eng", layout: scattered, effort: effort}, &best)
	}
	if err == nil && effort == Study && best.confidence < wellRead {
		var other manner
		if other, err = t.orient(ctx, page); err == nil && (other.language != "eng" || other.quarters != 0) {
			err = t.improve(ctx, page, other, &best)
		}
		// Too little writing shows no direction, so each is tried.
		for quarters := 1; quarters < 4 && err == nil && other.script == "" && len(best.cells) <= fewCells && best.confidence < wellRead; quarters++ {
			err = t.improve(ctx, page, manner{language: "eng", layout: oneBlock, quarters: quarters}, &best)
		}
	}
	if err == nil {
		best.pass(found)
	}
	return err
}

// readForeign reads a page only if it is in a script that PP-OCR lacks.
func (t *Tesseract) readForeign(ctx context.Context, page *image.NRGBA, found func(Row) bool) (taken bool, err error) {
	how, err := t.orient(ctx, page)
	if errors.Is(err, ErrNoTesseract) || err == nil && how.language == "eng" {
		return false, nil
	} else if err != nil {
		return false, err
	}
	read, err := t.attempt(ctx, page, how)
	if err != nil || read.confidence < wellRead {
		return false, err
	}
	read.pass(found)
	return true, nil
}

// Tesseract's page segmentation modes.
const (
	orientation = "0"
	wholePage   = "3"
	oneBlock    = "6"
	scattered   = "11"
)

// manner is one way to read a page. Quarters are clockwise turns.
type manner struct {
	language, script, layout string
	quarters                 int
	effort                   Effort
}

var orientationReport = regexp.MustCompile(`(?s)Rotate: (\d+)\s+Orientation confidence: ([\d.]+)\s+Script: (\w+)`)

// orient finds which way up a page is, and its script. That is left empty if there is too little writing to tell.
func (t *Tesseract) orient(ctx context.Context, page *image.NRGBA) (manner, error) {
	how := manner{language: "eng", layout: wholePage}
	enlarged, _ := enlarge(page, Study)
	report, err := run(ctx, enlarged, "stdin", "stdout", "--psm", orientation, "-c", "min_characters_to_try=10")
	parts := orientationReport.FindStringSubmatch(report)
	if _, failed := errors.AsType[*exec.ExitError](err); failed || parts == nil && err == nil {
		return how, ctx.Err()
	} else if err != nil {
		return how, err
	}
	degrees, _ := strconv.Atoi(parts[1])
	const guess, plainly = 0.5, 3
	certainty, _ := strconv.ParseFloat(parts[2], 64)
	if certainty < guess {
		return how, nil
	}
	if how.quarters, how.script = degrees/90, parts[3]; languages[how.script] == "" {
		return how, nil
	}
	installed, err := run(ctx, nil, "--list-langs")
	usable := slices.DeleteFunc(strings.Fields(languages[how.script]), func(name string) bool { return !slices.Contains(strings.Fields(installed), name) })
	if len(usable) > 0 {
		how.language = strings.Join(append(usable, "eng"), "+")
	} else if err == nil && certainty >= plainly {
		err = &ScriptError{how.script}
	}
	return how, err
}

// reading is what one attempt found. Its worth is the letters in words that it was sure of.
type reading struct {
	cells      []Cell
	confidence float64
	worth      int
}

func (r reading) pass(found func(Row) bool) {
	for _, row := range arrange(r.cells, func(cell Cell) image.Rectangle { return cell.Box }) {
		if !found(row) {
			return
		}
	}
}

func (t *Tesseract) improve(ctx context.Context, page *image.NRGBA, how manner, best *reading) error {
	other, err := t.attempt(ctx, page, how)
	if other.worth > best.worth && (how.quarters == 0 || other.confidence >= wellRead) {
		*best = other
	}
	return err
}

func (t *Tesseract) attempt(ctx context.Context, page *image.NRGBA, how manner) (reading, error) {
	upright := imaging.Rotate(page, -90*float64(how.quarters), color.White)
	enlarged, scale := enlarge(upright, how.effort)
	table, err := run(ctx, enlarged, "stdin", "stdout", "-l", how.language, "--psm", how.layout, "tsv")
	if err != nil {
		return reading{}, err
	}
	read := join(wordsIn(table, scale))
	for i := range read.cells {
		place, size := read.cells[i].Box, upright.Rect.Size()
		for range how.quarters {
			place, size = image.Rect(place.Min.Y, size.X-place.Max.X, place.Max.Y, size.X-place.Min.X), image.Pt(size.Y, size.X)
		}
		read.cells[i].Place = place
	}
	return read, nil
}

// enlarge returns a page in grey, doubled if that leaves it small enough, since Tesseract expects print.
// It is a BMP file, which Tesseract on Windows can decode without writing it to disk.
func enlarge(page *image.NRGBA, effort Effort) (file []byte, scale float64) {
	const mostPixels = 9e6
	size, longestSide := page.Rect.Size(), 30_000.0
	if effort == Glance {
		longestSide = glanceSide
	}
	scale = min(max(1, min(2, math.Sqrt(mostPixels/float64(size.X*size.Y)))), longestSide/float64(max(size.X, size.Y)))
	grey := imaging.Resize(imaging.Grayscale(page), max(1, int(scale*float64(size.X))), max(1, int(scale*float64(size.Y))), imaging.MitchellNetravali)
	plain := image.NewGray(grey.Rect)
	for at := range plain.Pix {
		plain.Pix[at] = grey.Pix[4*at]
	}
	var encoded bytes.Buffer
	_ = bmp.Encode(&encoded, plain) // Writing to memory cannot fail.
	return encoded.Bytes(), scale
}

func run(ctx context.Context, input []byte, args ...string) (string, error) {
	command := helper.Command(ctx, "tesseract", args...)
	command.Stdin, command.Env = bytes.NewReader(input), append(command.Environ(), "OMP_THREAD_LIMIT=1") // Its threads only slow it.
	output, err := command.Output()
	if failed, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil {
		return "", ctx.Err()
	} else if exited {
		return "", fmt.Errorf("tesseract failed: %s: %w", bytes.TrimSpace(failed.Stderr), err)
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", ErrNoTesseract
	}
	return string(output), err
}
