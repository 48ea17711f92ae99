package screen

import (
	"context"
	"encoding/binary"
	"errors"
	"time"

	"golang.org/x/sys/windows"

	"descry/captioner/picture"
	"descry/models/win32"
)

func paste(ctx context.Context) (*Shot, error) {
	soon, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	shot, err := win32.Apart(soon, func() (*Shot, error) {
		for !win32.User.Is("OpenClipboard", 0) { // Another program has it open.
			if time.Sleep(20 * time.Millisecond); soon.Err() != nil {
				return nil, soon.Err()
			}
		}
		defer win32.User.Call("CloseClipboard")
		return readClipboard()
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = ErrOwnerIsSilent
	}
	return shot, err
}

func readClipboard() (*Shot, error) {
	const bitmap, files = 8, 15
	if drop := win32.User.Call("GetClipboardData", files); drop != 0 {
		return &Shot{Kind: Clipboard, Paths: dropped(drop)}, nil
	}
	// A PNG keeps the transparency that a bitmap loses.
	for _, format := range []uintptr{win32.User.Call("RegisterClipboardFormatW", "PNG"), bitmap} {
		memory := win32.User.Call("GetClipboardData", format)
		size := win32.Kernel.Call("GlobalSize", memory)
		if size > picture.MaxBytes {
			return nil, &picture.Error{Cause: picture.TooManyBytes}
		} else if size < bitmapHeader {
			continue
		}
		content := make([]byte, size)
		if from := win32.Kernel.Call("GlobalLock", memory); from != 0 {
			win32.Kernel.Call("RtlMoveMemory", content, from, size)
			win32.Kernel.Call("GlobalUnlock", memory)
		}
		if format == bitmap {
			content = asFile(content)
		}
		return &Shot{Kind: Clipboard, Encoded: content}, nil
	}
	if win32.User.Is("CountClipboardFormats") {
		return nil, ErrNoPicture
	}
	return nil, ErrEmpty
}

func dropped(drop uintptr) []string {
	const count = ^uint32(0)
	shell, path := win32.Open("shell32.dll"), make([]uint16, windows.MAX_LONG_PATH)
	paths := make([]string, uint32(shell.Call("DragQueryFileW", drop, count, nil, 0)))
	for i := range paths {
		shell.Call("DragQueryFileW", drop, i, path, len(path))
		paths[i] = windows.UTF16ToString(path)
	}
	return paths
}

const bitmapHeader = 40

// asFile gives a bitmap the 14 bytes that start a BMP file, and say where its pixels are.
func asFile(bitmap []byte) []byte {
	const bitFields = 3
	order := binary.LittleEndian
	header, bits, colours := order.Uint32(bitmap), order.Uint16(bitmap[14:]), order.Uint32(bitmap[32:])
	if colours == 0 && bits <= 8 {
		colours = 1 << bits
	}
	if header == bitmapHeader && order.Uint32(bitmap[16:]) == bitFields {
		colours += 3
	}
	start := order.AppendUint32(order.AppendUint64([]byte("BM"), uint64(14+len(bitmap))), 14+header+4*colours)
	return append(start, bitmap...)
}
