package captioner

import (
	"context"
	"errors"
	"fmt"
	"image"
	"iter"
	"slices"
	"strings"

	"descry/captioner/internal/appearance"
	"descry/captioner/internal/ocr"
	"descry/captioner/internal/page"
	"descry/captioner/internal/phrase"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/onnx"
)

// Tesseract is the name of the system's own reader, which is used if the store has none.
const Tesseract = "tesseract"

// Reader reads text, and needs no captioner. It is safe for concurrent use.
type Reader struct {
	name, device string
	engine       ocr.Reader
}

// OpenReader loads the reader that the options name, or else the store's first, or else Tesseract.
func OpenReader(ctx context.Context, store *models.Store, options Options) (*Reader, error) {
	asked, err := onnx.ParseDevice(options.Device)
	if err != nil {
		return nil, err
	}
	installed, err := findReader(store, options.Reader)
	if err != nil {
		return nil, err
	} else if installed == nil {
		return &Reader{Tesseract, string(onnx.CPU), &ocr.Tesseract{}}, nil
	}
	files := map[string]string{}
	for _, file := range installed.Files {
		if files[file.Name], err = installed.Path(file.Name); err != nil {
			return nil, err
		}
	}
	var paddle *ocr.Paddle
	choice, err := onnx.Choose(ctx, asked, func(device onnx.Device) (err error) {
		if paddle, err = ocr.OpenPaddle(files, onnx.Options{Device: device}); err == nil && device.Provider != onnx.CPU {
			if err = paddle.Try(ctx); err != nil {
				err = errors.Join(err, paddle.Close())
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	paddle.OtherScripts = &ocr.Tesseract{}
	return &Reader{installed.Name, choice.Device.String(), paddle}, nil
}

// findReader returns nil for Tesseract.
func findReader(store *models.Store, name string) (*models.Installed, error) {
	if strings.EqualFold(name, Tesseract) {
		return nil, nil
	}
	if name != "" {
		installed, err := store.Find(name)
		if err == nil && installed.Role != models.Reader {
			return nil, fmt.Errorf("the model %s is not a reader; its role is %s", installed.Name, installed.Role)
		}
		return installed, err
	}
	names, err := store.List()
	for _, name := range names {
		if installed, err := store.Find(name); err == nil && installed.Role == models.Reader {
			return installed, nil
		}
	}
	return nil, err
}

// Model returns the reader's name.
func (r *Reader) Model() string { return r.name }

// Device returns the device in use, as Options names it.
func (r *Reader) Device() string { return r.device }

// Close waits for work in progress, and frees the reader.
func (r *Reader) Close() error {
	if paddle, loaded := r.engine.(*ocr.Paddle); loaded {
		return paddle.Close()
	}
	return nil
}

// Read yields a Blank, or else each Line in reading order as it is ready, and then any Flaw and the Gaps. An error is the last thing yielded.
func (r *Reader) Read(ctx context.Context, photo image.Image) iter.Seq2[Part, error] {
	scene := &Scene{picture: picture.Flatten(photo), reader: func(context.Context) (ocr.Reader, error) { return r.engine, nil }}
	return scene.Read(ctx)
}

// Read is as Reader.Read, and reads nothing twice.
func (s *Scene) Read(ctx context.Context) iter.Seq2[Part, error] {
	return s.parts(func(give func(Part) bool) error {
		if blank, is := s.blank(); is {
			give(blank)
			return nil
		}
		// A line waits for the next, which shows whether it wraps.
		var waiting ocr.Row
		heard := true
		pass := func(next ocr.Row) bool {
			if next == nil || next.Text() != "" {
				heard, waiting = waiting == nil || give(lineOf(waiting, next)), next
			}
			return heard
		}
		err := s.study(ctx, pass)
		if err == nil && heard && pass(nil) && s.giveFlaw(give, !s.drawn()) {
			give(s.gaps())
		}
		return err
	})
}

// study reads the whole picture, once, and passes each row to found.
func (s *Scene) study(ctx context.Context, found func(ocr.Row) bool) error {
	if s.studied {
		_ = slices.ContainsFunc(s.page, func(row ocr.Row) bool { return !found(row) })
		return nil
	}
	var err error
	s.page, s.studied, err = s.readWith(ctx, ocr.Study, found)
	return err
}

func (s *Scene) readWith(ctx context.Context, effort ocr.Effort, found func(ocr.Row) bool) (rows page.Page, whole bool, err error) {
	reader, err := s.reader(ctx)
	if err != nil {
		return nil, false, err
	}
	whole = true
	err = reader.Read(ctx, s.picture, effort, func(row ocr.Row) bool {
		rows, whole = append(rows, row), found(row)
		return whole
	})
	return rows, whole && err == nil, err
}

func always(ocr.Row) bool { return true }

// Text returns all that has been read so far, a line for each row.
func (s *Scene) Text() string {
	var lines []string
	for _, line := range linesOf(s.page) {
		lines = append(lines, strings.ReplaceAll(line.Text, "\t", " "))
	}
	return strings.Join(lines, "\n")
}

func lineOf(row, next ocr.Row) Line {
	line, cells := Line{Wraps: page.Wraps(row, next)}, []string{}
	for _, cell := range row {
		if text := phrase.Plain(cell.Text); text != "" {
			cells, line.Doubts = append(cells, text), append(line.Doubts, cell.Doubts...)
		}
	}
	line.Text = strings.Join(cells, "\t")
	return line
}

func linesOf(rows page.Page) (lines []Line) {
	for i, row := range rows {
		if row.Text() != "" {
			lines = append(lines, lineOf(row, slices.Concat(rows[i+1:min(i+2, len(rows))]...)))
		}
	}
	return lines
}

func (s *Scene) gaps() (gaps Gaps) {
	var places []image.Rectangle
	for _, cell := range slices.Concat(s.page...) {
		// A piece that is no wider than it is tall is more often an icon than a word.
		if cell.Text == "" && cell.Box.Dx() > 3*cell.Box.Dy()/2 {
			gaps.Unread++
		} else if len(cell.Text) > 3 {
			places = append(places, cell.Place)
		}
	}
	gaps.CutOff = appearance.CutOff(s.picture, places)
	return gaps
}
