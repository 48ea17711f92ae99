package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"slices"

	"github.com/disintegration/imaging"
	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

// decodeWebP gives an animation's first frame. The decoder takes only stills, so the frame is wrapped as one.
func decodeWebP(content io.Reader) (image.Image, error) {
	data, err := io.ReadAll(content)
	if err != nil {
		return nil, err
	}
	const frameHeader, alphaFlag = 16, 0x10
	frame := webPChunk(bytes.NewReader(data), "ANMF")
	if len(frame) < frameHeader+4 {
		return webp.Decode(bytes.NewReader(data))
	}
	canvas, err := webp.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	number := func(at int) int { return int(binary.LittleEndian.Uint32(frame[at:]) & 0xffffff) }
	corner, body := image.Pt(2*number(0), 2*number(3)), frame[frameHeader:]
	if string(body[:4]) == "ALPH" {
		body = slices.Concat([]byte{'V', 'P', '8', 'X', 10, 0, 0, 0, alphaFlag, 0, 0, 0}, frame[6:12], body)
	}
	still := slices.Concat(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(body)+4)), []byte("WEBP"), body)
	if size, err := webp.DecodeConfig(bytes.NewReader(still)); err != nil || size.Width > canvas.Width || size.Height > canvas.Height {
		return nil, &Error{Cause: Damaged}
	}
	first, err := webp.Decode(bytes.NewReader(still))
	if err != nil {
		return nil, err
	}
	return imaging.Paste(image.NewNRGBA(image.Rect(0, 0, canvas.Width, canvas.Height)), first, corner), nil
}

// webPChunk returns as much as can be read of the first chunk of a kind.
func webPChunk(content io.Reader, kind string) []byte {
	_, chunks, err := riff.NewReader(content)
	for err == nil {
		var id riff.FourCC
		var chunk io.Reader
		if id, _, chunk, err = chunks.Next(); string(id[:]) == kind && err == nil {
			data, _ := io.ReadAll(chunk)
			return data
		}
	}
	return nil
}
