package devicecheck

import (
	"context"

	"descry/captioner/internal/graph"
	"descry/captioner/internal/ocr"
	"descry/models/onnx"
)

// Reader checks the PP-OCR in a folder, whose graphs are its makers' own. Its result is the letters that it reads.
func Reader(folder string) Check {
	return Check{"PP-OCR, a page", func(ctx context.Context, _ string, _ graph.Target, options onnx.Options) (trial, error) {
		files, err := ocr.FilesIn(folder)
		if err != nil {
			return trial{}, err
		}
		reader, err := ocr.OpenPaddle(files, options)
		return trial{close: func() error { return reader.Close() }, run: func() (letters []float32, err error) {
			text, err := ocr.Sample(ctx, reader)
			for _, letter := range text {
				letters = append(letters, float32(letter))
			}
			return letters, err
		}}, err
	}}
}
