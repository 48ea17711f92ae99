package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"pgregory.net/rapid"

	"descry/captioner/internal/raster"
	"descry/models/modelstest"
)

func causeOf(err error) Cause {
	if found, ok := errors.AsType[*Error](err); ok {
		return found.Cause
	}
	return ""
}

// difference is the mean, from 0 to 1, between two pictures when they are small.
func difference(a, b image.Image) (mean float64) {
	plain := raster.Scaling{Deviation: [3]float32{1, 1, 1}}
	first, second := raster.Square(a, 16, plain), raster.Square(b, 16, plain)
	for i := range first {
		mean += math.Abs(float64(first[i]-second[i])) / float64(len(first))
	}
	return mean
}

func sample(t *testing.T, name string) *Picture {
	t.Helper()
	opened, err := Open(modelstest.Shared(t, "formats", name))
	modelstest.Must(t, err)
	return opened
}

func TestEverySampleOpensOrIsRefusedByName(t *testing.T) {
	refused := map[string]Cause{"testimgari.jpg": RareVariant, "testorig12.jpg": RareVariant, "tiff_strip_cmyk_jpeg.tif": RareVariant, "RGB_8_chroma444.heif": RareVariant}
	for folder := range strings.FieldsSeq("jpeg pngsuite gif webp bmp tiff avif heic ico") {
		paths, err := filepath.Glob(filepath.Join(modelstest.Shared(t, "formats", folder), "*.*"))
		modelstest.Must(t, err)
		for _, path := range paths {
			want := refused[filepath.Base(path)]
			if opened, err := Open(path); causeOf(err) != want || want == "" && (err != nil || !opened.Image.Opaque()) {
				t.Errorf("%s: %v, want %q", path, err, want)
			}
		}
	}
}

func TestOnePhotoLooksTheSameInEveryFormatAndOrientation(t *testing.T) {
	for original, others := range map[string]string{
		"jpeg/hopper.jpg":                  "gif/hopper.gif webp/hopper.webp webp/hopper_orientation_6.webp bmp/hopper.bmp bmp/hopper_rle8.bmp tiff/hopper.tif tiff/hopper_lzw.tif avif/hopper.avif",
		"exif-orientation/Landscape_1.jpg": "exif-orientation/Landscape_2.jpg exif-orientation/Landscape_3.jpg exif-orientation/Landscape_4.jpg exif-orientation/Landscape_5.jpg exif-orientation/Landscape_6.jpg exif-orientation/Landscape_7.jpg exif-orientation/Landscape_8.jpg",
	} {
		want := sample(t, original)
		for name := range strings.FieldsSeq(others) {
			if got := sample(t, name); got.Width != want.Width || got.Height != want.Height || difference(got.Image, want.Image) > 0.04 {
				t.Errorf("%s is %d by %d, and differs by %.3f", name, got.Width, got.Height, difference(got.Image, want.Image))
			}
		}
	}
}

func TestOnlyAnAnimationMoves(t *testing.T) {
	for name, want := range map[string]bool{"webp/anim.webp": true, "gif/iss634.gif": true, "avif/star.avifs": true, "gif/hopper.gif": false, "tiff/multipage.tiff": false, "heic/arrow.heic": false} {
		if sample(t, name).Moves != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestDrawingsLookAsTheyShould(t *testing.T) {
	for name := range strings.FieldsSeq("circle-simple-case clipPath-simple-case linearGradient-default-attributes style-class-selector text-simple-case use-simple-case") {
		if got := difference(sample(t, "svg/"+name+".svg").Image, sample(t, "svg/"+name+".expected.png").Image); got > 0.03 {
			t.Errorf("%s differs by %.3f", name, got)
		}
	}
}

func TestEachPageOfATIFFCanBeOpened(t *testing.T) {
	file := modelstest.Shared(t, "formats", "tiff", "multipage.tiff")
	first, firstErr := Open(file)
	last, lastErr := Open(PagePath(file, Pages(file)))
	if modelstest.Must(t, firstErr, lastErr); last.Page != 3 || last.Pages != 3 || difference(first.Image, last.Image) < 0.1 {
		t.Errorf("page %d of %d", last.Page, last.Pages)
	}
	if _, err := Open(PagePath(file, 4)); causeOf(err) != NoSuchPage {
		t.Error(err)
	}
}

func TestTransparentArtworkStaysVisible(t *testing.T) {
	for _, inks := range [][]uint8{{0}, {255}, {128}, {0, 255}} {
		artwork := image.NewNRGBA(image.Rect(0, 0, 3, 1))
		for x, ink := range inks {
			artwork.Set(x, 0, color.Gray{Y: ink})
		}
		flat := Flatten(artwork)
		for x := range inks {
			if contrast := int(flat.NRGBAAt(x, 0).R) - int(flat.NRGBAAt(2, 0).R); max(contrast, -contrast) < 100 {
				t.Errorf("of the inks %v, %d is lost on %v", inks, inks[x], flat.At(2, 0))
			}
		}
	}
}

func encodings(t *testing.T) (files [][]byte) {
	t.Helper()
	photo, err := Open(modelstest.Root("assets", "samples", "cat.jpg"))
	modelstest.Must(t, err)
	for _, encode := range []func(io.Writer, image.Image) error{
		png.Encode, bmp.Encode,
		func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		func(w io.Writer, m image.Image) error { return gif.Encode(w, m, &gif.Options{NumColors: 16}) },
		func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
	} {
		var file bytes.Buffer
		modelstest.Must(t, encode(&file, imaging.Resize(photo.Image, 48, 32, imaging.Box)))
		files = append(files, file.Bytes())
	}
	return files
}

func TestBadFilesNameTheirCause(t *testing.T) {
	bad := map[string]Cause{"": Empty, "Dear diary": NotAPicture, "8BPS\x00\x01": OtherFormat, "<svg xmlns=\"http://www.w3.org/2000/svg\"><g": Damaged}
	for _, file := range encodings(t) {
		bad[string(file[:len(file)*3/4])] = Damaged
	}
	for name := range strings.FieldsSeq("bmp/hopper_rle8.bmp avif/hopper.avif heic/arrow.heic webp/hopper.webp") {
		whole := modelstest.Read(t, modelstest.Shared(t, "formats", name))
		bad[whole[:len(whole)/2]] = Damaged
	}
	for content, want := range bad {
		if _, err := Read(strings.NewReader(content)); causeOf(err) != want {
			t.Errorf("%.10q: %v, want %s", content, err, want)
		}
	}
}

func TestAHugeHeaderIsRefusedBeforeAllocating(t *testing.T) {
	file := encodings(t)[0]
	binary.BigEndian.PutUint64(file[16:], 30_000<<32|30_000)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Read(bytes.NewReader(file))
	if runtime.ReadMemStats(&after); causeOf(err) != TooManyPixels || after.TotalAlloc-before.TotalAlloc > 1e6 {
		t.Errorf("%v, after %d bytes", err, after.TotalAlloc-before.TotalAlloc)
	}
}

func TestAnyDamageGivesAPictureOrACause(t *testing.T) {
	files := encodings(t)
	modelstest.Property(t, func(t *rapid.T) {
		file := bytes.Clone(files[rapid.IntRange(0, len(files)-1).Draw(t, "format")])
		for range 3 {
			file[rapid.IntRange(0, len(file)-1).Draw(t, "place")] = rapid.Byte().Draw(t, "byte")
		}
		if opened, err := Read(bytes.NewReader(file)); causeOf(err) == "" && (err != nil || opened.Image.Rect.Empty()) {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestAnIndexPastThePaletteDoesNotPanic(t *testing.T) {
	broken := image.NewPaletted(image.Rect(0, 0, 2, 1), color.Palette{color.White})
	broken.Pix[1] = 200
	if got := Flatten(broken).NRGBAAt(0, 0); got.R != 255 {
		t.Errorf("the good pixel is %v", got)
	}
}

func TestADrawingKeepsOnlyItsLinksToItself(t *testing.T) {
	const own = `<use href="#a"/><image xlink:href='data:image/png;base64,AA=='/>`
	if got := string(selfContained([]byte(own + `<image href = "other.png"/><image xlink:href='&name;'/>`))); got != own+`<image gone = "other.png"/><image xlink:gone='&name;'/>` {
		t.Error(got)
	}
}
