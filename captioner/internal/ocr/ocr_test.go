package ocr

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"descry/models/modelstest"
)

func openPaddle(t *testing.T) *Paddle {
	t.Helper()
	files := map[string]string{}
	for _, name := range []string{DetectorFile, RecogniserFile} {
		files[name] = modelstest.File(t, modelstest.Reader, name)
	}
	paddle, err := OpenPaddle(files, modelstest.CPU(t))
	modelstest.Must(t, err)
	t.Cleanup(func() { modelstest.Must(t, paddle.Close()) })
	paddle.OtherScripts = &Tesseract{}
	return paddle
}

func readAll(t *testing.T, reader Reader, page *image.NRGBA) (string, error) {
	t.Helper()
	var lines []string
	err := reader.Read(t.Context(), page, Study, func(row Row) bool {
		lines = append(lines, row.Text())
		return true
	})
	return strings.Join(lines, "\n"), err
}

const (
	leftColumn  = "The harbour was quiet when the\nboats came home from the north\nand the crews went up the hill\nto find some supper and a bed."
	rightColumn = "Next morning the market opened\nearly and every stall was piled\nwith herring and crab for the\npeople who came by the train."
	russian     = "Сегодня утром на улице шёл сильный дождь\nи все дети остались дома читать книги\nа вечером они пошли гулять в большой парк"
)

func TestBothReaders(t *testing.T) {
	columns := modelstest.NewPage(t, 760, 300).Write(200, 20, 30, "News from the coast").Write(30, 100, 20, leftColumn).Write(410, 100, 20, rightColumn).NRGBA
	inOrder := "News from the coast\n" + leftColumn + "\n" + rightColumn
	for name, reader := range map[string]Reader{"PP-OCR": openPaddle(t), "Tesseract": &Tesseract{}} {
		for _, test := range []struct {
			name string
			page *image.NRGBA
			want string
		}{
			{"columns", columns, inOrder},
			{"light on dark", imaging.Invert(columns), inOrder},
			{"on its side", imaging.Rotate90(columns), inOrder},
			{"on its other side", imaging.Rotate270(columns), inOrder},
			{"upside down", imaging.Rotate180(columns), inOrder},
			{"small type", modelstest.NewPage(t, 400, 100).Write(10, 10, 11, leftColumn).NRGBA, leftColumn},
			{
				"a receipt", modelstest.NewPage(t, 500, 220).Write(20, 20, 22, "Brown bread\nMilk\nApples\nTotal").Write(400, 20, 22, "2.40\n1.35\n3.25\n7.00").NRGBA,
				"Brown bread 2.40\nMilk 1.35\nApples 3.25\nTotal 7.00",
			},
			{"one word", modelstest.NewPage(t, 600, 400).Write(250, 180, 20, "Cancel").NRGBA, "Cancel"},
			{"another script", modelstest.NewPage(t, 640, 160).Write(20, 20, 24, russian).NRGBA, russian},
		} {
			t.Run(name+", "+test.name, func(t *testing.T) {
				if got, err := readAll(t, reader, test.page); got != test.want || err != nil {
					t.Errorf("%q, %v", got, err)
				}
			})
		}
	}
}

func TestASlantedTableStaysInRows(t *testing.T) {
	table := modelstest.NewPage(t, 600, 200).Write(20, 20, 22, "Brown bread\nWhole milk\nGreen apples").Write(480, 20, 22, "12.40\n11.35\n13.25")
	if got, err := readAll(t, openPaddle(t), imaging.Rotate(table, 7, image.White)); got != "Brown bread 12.40\nWhole milk 11.35\nGreen apples 13.25" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
}

func TestAMissingTesseractIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := readAll(t, &Tesseract{}, modelstest.Bill(t).NRGBA); !errors.Is(err, ErrNoTesseract) {
		t.Error(err)
	}
}

// PaddlePaddle's folders each have an inference.onnx, with the alphabet beside the recogniser's.
func TestTheMakersLayoutIsFound(t *testing.T) {
	dir, alphabet := t.TempDir(), openPaddle(t).alphabet
	for folder, name := range map[string]string{"det": DetectorFile, "rec": RecogniserFile} {
		modelstest.Must(t, os.Mkdir(filepath.Join(dir, folder), 0o700), os.Symlink(modelstest.File(t, modelstest.Reader, name), filepath.Join(dir, folder, "inference.onnx")))
	}
	write := func(characters []string) {
		settings, err := yaml.Marshal(map[string]any{"PostProcess": map[string]any{"character_dict": characters}})
		modelstest.Must(t, err)
		modelstest.Write(t, filepath.Join(dir, "rec", SettingsFile), string(settings))
	}
	write(alphabet[1 : len(alphabet)-1])
	if files, err := FilesIn(dir); len(files) != 3 || err != nil || !strings.Contains(files[DetectorFile], "det") {
		t.Error(files, err)
	}
	write(alphabet[1:100])
	if _, err := FilesIn(dir); err == nil || !strings.Contains(err.Error(), "its own inference.yml") {
		t.Errorf("another model's alphabet gives %v", err)
	}
}

func TestADoubtfulDigitIsPointedOut(t *testing.T) {
	if got := spell([]letter{{"a", 0.6}, {" ", 1}, {"1", 1}, {"8", 0.6}, {" ", 1}, {"2", 0.99}}); got.Text != "a 18 2" || !slices.Equal(got.Doubts, []string{"18"}) {
		t.Errorf("%+v", got)
	}
}

func TestEveryBoxIsReadOnce(t *testing.T) {
	box := rapid.Custom(func(t *rapid.T) image.Rectangle {
		return image.Rect(0, 0, rapid.IntRange(0, 300).Draw(t, "width"), rapid.IntRange(0, 40).Draw(t, "height")).
			Add(image.Pt(rapid.IntRange(0, 3).Draw(t, "column")*310, rapid.IntRange(0, 400).Draw(t, "top")))
	})
	modelstest.Property(t, func(t *rapid.T) {
		boxes := rapid.SliceOfNDistinct(box, 0, 60, image.Rectangle.String).Draw(t, "boxes")
		got := slices.Concat(arrange(boxes, func(box image.Rectangle) image.Rectangle { return box })...)
		if len(got) != len(boxes) || count(boxes, func(box image.Rectangle) bool { return slices.Contains(got, box) }) != len(boxes) {
			t.Fatal(got)
		}
	})
}

func TestTilesCoverAnyLength(t *testing.T) {
	for length := 2 * stride; length < 20_000; length += stride {
		covered := 0
		for _, tile := range spans(length) {
			if tile.trusted > covered || tile.to <= tile.trusted || (tile.to-tile.from)%stride != 0 || tile.to-tile.from > tileSide+2*tileOverlap {
				t.Fatalf("%d: %v", length, spans(length))
			}
			covered = tile.to
		}
		if covered != length {
			t.Fatalf("%d: %v", length, spans(length))
		}
	}
}
