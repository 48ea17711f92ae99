package picture

import (
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"mime"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bep/imagemeta"
	"github.com/gabriel-vasile/mimetype"
	bmp "github.com/jsummers/gobmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

type format struct {
	name     string
	header   func(io.Reader) (image.Config, error)
	decode   func(io.Reader) (image.Image, error)
	metadata imagemeta.ImageFormat // zero if the format has no EXIF
}

// formats is by media type.
var formats = map[string]format{
	"image/jpeg": {"JPEG", jpeg.DecodeConfig, jpeg.Decode, imagemeta.JPEG},
	"image/png":  {"PNG", png.DecodeConfig, png.Decode, imagemeta.PNG},
	"image/gif":  {"GIF", gif.DecodeConfig, gif.Decode, 0},
	"image/webp": {"WebP", webp.DecodeConfig, decodeStillWebP, imagemeta.WebP},
	"image/bmp":  {"BMP", bmp.DecodeConfig, decodeWholeBMP, 0},
	"image/tiff": {"TIFF", tiff.DecodeConfig, tiff.Decode, imagemeta.TIFF},
}

// The detector's own rule for BMP leaves out the oldest header, of 12 bytes.
func init() {
	mimetype.Extend(func(start []byte, _ uint32) bool {
		return len(start) >= 18 && string(start[:2]) == "BM" && string(start[14:18]) == "\x0c\x00\x00\x00"
	}, "image/bmp", ".bmp")
}

func identify(content io.Reader) (format, error) {
	detected, err := mimetype.DetectReader(content)
	if err != nil {
		return format{}, err
	}
	for kind := detected; kind != nil; kind = kind.Parent() { // an animated PNG is a PNG
		if known, found := formats[kind.String()]; found {
			return known, nil
		}
	}
	if strings.HasPrefix(detected.String(), "image/") || detected.Is("application/pdf") {
		return format{}, &Error{Cause: OtherFormat, Format: strings.ToUpper(strings.TrimPrefix(detected.Extension(), "."))}
	}
	return format{}, &Error{Cause: NotAPicture}
}

// MayBePicture reports whether a file's name or content says that it is a
// picture. It tells the broken pictures in a folder from the unrelated files.
func MayBePicture(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	// The system's table of media types may be absent, and Go's own lacks these.
	if slices.Contains([]string{".bmp", ".tif", ".tiff", ".heic", ".heif"}, extension) ||
		strings.HasPrefix(mime.TypeByExtension(extension), "image/") {
		return true
	}
	detected, err := mimetype.DetectFile(path)
	return err == nil && strings.HasPrefix(detected.String(), "image/")
}

// decodeStillWebP names animation, which the decoder would report as damage.
func decodeStillWebP(content io.Reader) (image.Image, error) {
	const animationFlag = 2
	var header [21]byte
	if _, err := io.ReadFull(content, header[:]); err != nil {
		return nil, err
	}
	if string(header[12:16]) == "VP8X" && header[20]&animationFlag != 0 {
		return nil, &Error{Cause: OtherFormat, Format: "animated WebP"}
	}
	return webp.Decode(io.MultiReader(strings.NewReader(string(header[:])), content))
}

// decodeWholeBMP makes the end of the file a fault: the decoder would take a compressed picture that is cut off for whole.
func decodeWholeBMP(content io.Reader) (image.Image, error) {
	return bmp.Decode(io.MultiReader(content, cutOff{}))
}

type cutOff struct{}

func (cutOff) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func (f format) explain(err error) error {
	switch {
	case is[*Error](err):
		return err
	case is[jpeg.UnsupportedError](err), is[png.UnsupportedError](err), is[tiff.UnsupportedError](err), is[bmp.UnsupportedError](err):
		return &Error{Cause: RareVariant, Format: f.name}
	default:
		return &Error{Cause: Damaged, Format: f.name}
	}
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}
