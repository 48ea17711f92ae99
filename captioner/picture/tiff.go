package picture

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/bep/imagemeta"
	"golang.org/x/image/tiff"
)

// directories returns the four bytes that point to each page's. A chain that breaks or loops ends there.
func directories(c content) (pointers [][4]byte) {
	var start [8]byte
	if _, err := c.ReadAt(start[:], 0); err != nil {
		return nil
	}
	var order binary.ByteOrder = binary.BigEndian
	if start[0] == 'I' {
		order = binary.LittleEndian
	}
	const entrySize = 12
	for next := [4]byte(start[4:]); next != [4]byte{} && !slices.Contains(pointers, next) && len(pointers) <= MaxPages; {
		at, count := int64(order.Uint32(next[:])), make([]byte, 2)
		if _, err := c.ReadAt(count, at); err != nil {
			break
		}
		pointers = append(pointers, next)
		if _, err := c.ReadAt(next[:], at+2+entrySize*int64(order.Uint16(count))); err != nil {
			break
		}
	}
	return pointers
}

func countTIFF(c content) (int, error) {
	pages := len(directories(c))
	return pages, checkPage(1, pages)
}

// repointed is a TIFF whose header points to another page, since the decoder reads only the first.
type repointed struct {
	io.ReaderAt
	pointer [4]byte
}

func (r repointed) ReadAt(into []byte, at int64) (int, error) {
	count, err := r.ReaderAt.ReadAt(into, at)
	for i := max(at, 4); i < min(at+int64(count), 8); i++ {
		into[i-at] = r.pointer[i-4]
	}
	return count, err
}

func openTIFF(c content, page int) (*Picture, error) {
	all := directories(c)
	if all == nil {
		return nil, &Error{Cause: Damaged}
	} else if err := checkPage(page, len(all)); err != nil {
		return nil, err
	}
	opened, err := format{header: tiff.DecodeConfig, decode: tiff.Decode, metadata: imagemeta.TIFF}.openRaster(content{repointed{c.ReaderAt, all[page-1]}, c.size})
	if err == nil {
		opened.Pages, opened.Moves = len(all), false
	}
	return opened, err
}
