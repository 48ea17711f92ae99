//go:build unix

package a11y

import (
	"image"
	"testing"
)

func TestTheLetterAtAPointIsTheOneWhoseBoxItIs(t *testing.T) {
	node := Node{Text: []rune("A cat on a mat."), Caret: -1, Lines: []Line{{0, image.Rect(10, 0, 103, 20)}, {9, image.Rect(10, 20, 71, 40)}}}
	for offset := range node.Text {
		if box := node.letterBox(offset); node.letterAt(box.Min.Add(box.Max).Div(2)) != offset {
			t.Errorf("letter %d is not found in %v", offset, box)
		}
	}
	if got := node.letterAt(image.Pt(90, 30)); got != -1 {
		t.Errorf("letter %d is past the end of its line", got)
	}
}
