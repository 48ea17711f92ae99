package picture

import (
	"bytes"
	"image"
	"io"
	"time"

	"github.com/bep/imagemeta"
	"github.com/disintegration/imaging"
)

// orientation is EXIF's number, from 1 for upright to 8.
type orientation uint16

const upright orientation = 1

func exifOf(content io.ReadSeeker, format imagemeta.ImageFormat) (found orientation, taken time.Time) {
	if found = upright; format == 0 || format == imagemeta.GIF {
		return found, taken
	}
	if format == imagemeta.WebP {
		// Many programs leave JPEG's prefix on it, which imagemeta cannot read past.
		content, format = bytes.NewReader(bytes.TrimPrefix(webPChunk(content, "EXIF"), []byte("Exif\x00\x00"))), imagemeta.TIFF
	}
	// Viewers show a picture whose metadata is broken as it is stored, and so do we.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: content, ImageFormat: format, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			return tag.Tag == "Orientation" && tag.Namespace == "IFD0" || tag.Tag == "DateTimeOriginal"
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			switch value := tag.Value.(type) {
			case uint16:
				found = orientation(value)
			case uint32:
				found = orientation(value)
			case string:
				taken, _ = time.Parse("2006:01:02 15:04:05", value) // A camera whose clock was never set writes zeros.
			}
			return nil
		},
	})
	return found, taken
}

// avifOrientation reads the turn and the mirroring that the decoder ignores. Only they count in AVIF, and not EXIF's.
func avifOrientation(c content) orientation {
	const propertiesWithin = 1 << 16
	start, _ := io.ReadAll(io.LimitReader(c.reader(), propertiesWithin)) // The whole has just been decoded.
	start, _, _ = bytes.Cut(start, []byte("mdat"))
	property := func(name string) (value byte, found bool) {
		_, after, found := bytes.Cut(start, []byte("\x00\x00\x00\x09"+name))
		return append(after, 0)[0], found
	}
	quarters, _ := property("irot") // anticlockwise, and before any mirroring
	axis, mirrored := property("imir")
	if !mirrored {
		return []orientation{1, 8, 3, 6}[quarters%4]
	}
	return []orientation{4, 5, 2, 7}[(quarters+2*axis)%4]
}

func (o orientation) swapsSides() bool { return o >= 5 && o <= 8 }

func (o orientation) undo(stored *image.NRGBA) *image.NRGBA {
	turn, needed := map[orientation]func(image.Image) *image.NRGBA{
		2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV,
		5: imaging.Transpose, 6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
	}[o]
	if !needed {
		return stored
	}
	return turn(stored)
}
