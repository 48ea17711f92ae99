package picture

import (
	"bytes"
	"image"
	"io"
	"time"

	"github.com/bep/imagemeta"
	"github.com/disintegration/imaging"
	"golang.org/x/image/riff"
)

// orientation is EXIF's number, from 1 for upright to 8.
type orientation uint16

func exifOf(content io.ReadSeeker, format imagemeta.ImageFormat) (found orientation, taken time.Time) {
	if found = 1; format == 0 {
		return found, taken
	}
	if format == imagemeta.WebP {
		content, format = bytes.NewReader(exifOfWebP(content)), imagemeta.TIFF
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

// exifOfWebP drops the JPEG prefix that many programs leave on a WebP's EXIF, and that imagemeta cannot read past.
func exifOfWebP(content io.Reader) []byte {
	_, chunks, err := riff.NewReader(content)
	for err == nil {
		var id riff.FourCC
		var chunk io.Reader
		if id, _, chunk, err = chunks.Next(); string(id[:]) == "EXIF" && err == nil {
			exif, _ := io.ReadAll(chunk) // What was read may still hold the orientation.
			return bytes.TrimPrefix(exif, []byte("Exif\x00\x00"))
		}
	}
	return nil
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
