package ocr

import (
	"fmt"
	"image"
	"strings"
	"unicode/utf8"
)

// word is a row of Tesseract's table.
type word struct {
	text       string
	box        image.Rectangle
	line       [3]int // its block, paragraph and line
	confidence float64
}

func wordsIn(table string, scale float64) (words []word) {
	for row := range strings.Lines(table) {
		var w word
		var level, unused int
		var x, y, width, height float64
		_, err := fmt.Sscan(row, &level, &unused, &w.line[0], &w.line[1], &w.line[2], &unused, &x, &y, &width, &height, &w.confidence, &w.text)
		if err == nil { // The header and the rows for whole blocks have no word.
			w.box, w.confidence = image.Rect(int(x/scale), int(y/scale), int((x+width)/scale+1), int((y+height)/scale+1)), w.confidence/100
			words = append(words, w)
		}
	}
	return words
}

// join makes a cell of each run of words that has no wide gap.
func join(words []word) (read reading) {
	for start := 0; start < len(words); {
		end, box := start+1, words[start].box
		for ; end < len(words) && words[end].line == words[start].line; end++ {
			next := words[end].box
			if max(next.Min.X-box.Max.X, box.Min.X-next.Max.X) > 3*max(box.Dy(), next.Dy())/2 {
				break
			}
			box = box.Union(next)
		}
		// PP-OCR's boxes have a margin, and the layout's rules expect one.
		cell := Cell{Weakest: 1, Box: box.Inset(-box.Dy() / 6), Sideways: box.Dy() > 3*box.Dx() && len(words[start].text) > 3}
		var texts []string
		for _, w := range words[start:end] {
			texts, cell.Confidence = append(texts, w.text), cell.Confidence+w.confidence/float64(end-start)
			if read.confidence += w.confidence / float64(len(words)); w.confidence >= wellRead {
				read.worth += utf8.RuneCountInString(w.text) - 1
			}
			if cell.Weakest = min(cell.Weakest, w.confidence); w.confidence < sureNumber && hasDigit(w.text) {
				cell.Doubts = append(cell.Doubts, w.text)
			}
		}
		if cell.Text = strings.Join(texts, " "); cell.Confidence < legibleWord {
			cell.Text, cell.Doubts = "", nil
		}
		read.cells, start = append(read.cells, cell), end
	}
	// Tesseract can read a page that lies on one side, but its boxes are then no guide to the order.
	if 2*count(words, func(w word) bool { return len(w.text) > 2 && w.box.Dy() > 3*w.box.Dx()/2 }) > len(words) {
		read.confidence, read.worth = 0, 0
	}
	return read
}
