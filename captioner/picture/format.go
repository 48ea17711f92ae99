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
	"github.com/gen2brain/avif"
	"github.com/gen2brain/heic"
	bmp "github.com/jsummers/gobmp"
	ico "github.com/sergeymakinen/go-ico"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// format has decode, or else open.
type format struct {
	name string
	// header is nil where the metadata gives the size sooner.
	header    func(io.Reader) (image.Config, error)
	decode    func(io.Reader) (image.Image, error)
	metadata  imagemeta.ImageFormat // zero if the format has none
	leastSide int
	// orientation, if set, overrules EXIF's.
	orientation func(content) orientation

	open  func(c content, page int) (*Picture, error)
	pages func(content) (int, error)
}

// The HEIC decoder turns its pictures itself, and cannot unpack one so small that libheif pads its rows.
var heif = format{name: "HEIC", decode: heic.Decode, leastSide: 97, metadata: imagemeta.HEIF, orientation: func(content) orientation { return upright }}

// formats is by media type.
var formats = map[string]format{
	"image/jpeg":      {name: "JPEG", header: jpeg.DecodeConfig, decode: jpeg.Decode, metadata: imagemeta.JPEG},
	"image/png":       {name: "PNG", header: png.DecodeConfig, decode: png.Decode, metadata: imagemeta.PNG},
	"image/gif":       {name: "GIF", header: gif.DecodeConfig, decode: gif.Decode, metadata: imagemeta.GIF},
	"image/webp":      {name: "WebP", header: webp.DecodeConfig, decode: decodeWebP, metadata: imagemeta.WebP},
	"image/bmp":       {name: "BMP", header: bmp.DecodeConfig, decode: decodeWholeBMP},
	"image/x-icon":    {name: "icon", header: ico.DecodeConfig, decode: ico.Decode},
	"image/avif":      {name: "AVIF", decode: avif.Decode, metadata: imagemeta.AVIF, orientation: avifOrientation},
	"image/tiff":      {name: "TIFF", open: openTIFF, pages: countTIFF},
	"image/svg+xml":   {name: "SVG", open: openSVG},
	"application/pdf": {name: "PDF", open: openPDF, pages: countPDF},

	"image/heic": heif, "image/heif": heif, "image/heic-sequence": heif, "image/heif-sequence": heif,
}

// The detector's own rule for BMP leaves out the oldest header, of 12 bytes.
func init() {
	mimetype.Extend(func(start []byte, _ uint32) bool {
		return len(start) >= 18 && string(start[:2]) == "BM" && string(start[14:18]) == "\x0c\x00\x00\x00"
	}, "image/bmp", ".bmp")
}

func identify(c content) (format, error) {
	if c.size == 0 {
		return format{}, &Error{Cause: Empty}
	}
	detected, err := mimetype.DetectReader(c.reader())
	if err != nil {
		return format{}, err
	}
	for kind := detected; kind != nil; kind = kind.Parent() { // an animated PNG is a PNG
		if known, found := formats[kind.String()]; found && c.size > MostBytes(known.name) {
			return format{}, &Error{Cause: TooManyBytes, Format: known.name}
		} else if found {
			return known, nil
		}
	}
	if strings.HasPrefix(detected.String(), "image/") {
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

func (f format) config(c content) (imagemeta.ImageConfig, error) {
	found, err := imagemeta.Decode(imagemeta.Options{R: c.reader(), ImageFormat: f.metadata, Sources: imagemeta.CONFIG})
	return found.ImageConfig, err
}

func (f format) moves(c content) bool {
	if f.metadata == 0 {
		return false
	}
	found, _ := f.config(c) // A picture whose metadata is broken is taken to be still.
	return found.FrameCount > 1
}

// decodeWholeBMP makes the end of the file a fault: the decoder would take a compressed picture that is cut off for whole.
func decodeWholeBMP(content io.Reader) (image.Image, error) {
	return bmp.Decode(io.MultiReader(content, cutOff{}))
}

type cutOff struct{}

func (cutOff) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func (f format) explain(err error) error {
	found, worded := errors.AsType[*Error](err)
	switch {
	case worded:
		found.Format = f.name
		return found
	case is[jpeg.UnsupportedError](err), is[png.UnsupportedError](err), is[tiff.UnsupportedError](err), is[bmp.UnsupportedError](err), is[ico.UnsupportedError](err):
		return &Error{Cause: RareVariant, Format: f.name}
	default:
		return &Error{Cause: Damaged, Format: f.name}
	}
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}
