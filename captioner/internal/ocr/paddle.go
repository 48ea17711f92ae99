package ocr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"unicode/utf8"

	"descry/models/onnx"
)

// Paddle is PP-OCR: one network finds lines, and another reads them. It is safe for concurrent use.
type Paddle struct {
	detector, recogniser network
	// alphabet has the recogniser's classes: nothing, the characters, and a space.
	alphabet []string
	// OtherScripts, if set, is given a page that Paddle cannot make out.
	OtherScripts *Tesseract
}

const (
	stripHeight = 48
	// longestStrip, in pixels, is about 250 letters.
	longestStrip = 4800
	// Below legible, a line is not passed on. Below sureDigit, a digit is pointed out.
	legible   = 0.8
	sureDigit = 0.85
	// secondLook is the chance of a letter below which its line is read again.
	secondLook = 0.7
)

// network takes blue, green and red from -1 to 1, and has one output.
type network struct {
	*onnx.Session
	signature onnx.Signature
}

func (n network) run(ctx context.Context, pixels *image.NRGBA, paddedWidth int) (onnx.Tensor, error) {
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	values := make([]float32, 3*height*paddedWidth)
	for channel := range 3 {
		for y := range height {
			row := values[(channel*height+y)*paddedWidth:][:width]
			for x := range row {
				row[x] = float32(pixels.Pix[y*pixels.Stride+4*x+2-channel])/127.5 - 1
			}
		}
	}
	outputs, err := n.Run(ctx, onnx.Tensors{n.signature.Inputs[0]: onnx.NewTensor(values, 1, 3, height, paddedWidth)}, nil)
	return outputs[n.signature.Outputs[0]], err
}

// Close frees both networks.
func (p *Paddle) Close() error { return errors.Join(p.detector.Close(), p.recogniser.Close()) }

// Read implements Reader.
func (p *Paddle) Read(ctx context.Context, page *image.NRGBA, effort Effort, found func(Row) bool) error {
	strips, along, err := p.detect(ctx, page, effort)
	if err != nil || len(strips) == 0 {
		return err
	}
	upsideDown, confidence, err := p.sample(ctx, page, strips, along)
	if err != nil {
		return err
	}
	const familiar = 0.9
	if confidence < familiar && effort == Study && p.OtherScripts != nil {
		if taken, err := p.OtherScripts.readForeign(ctx, page, found); taken || err != nil {
			return err
		}
	}
	if upsideDown {
		along = -along
		for i := range strips {
			strips[i] = strips[i].reversed()
		}
	}
	for _, line := range arrange(strips, func(s strip) image.Rectangle { return s.box(along) }) {
		line = joined(line, effort)
		row := make(Row, len(line))
		if line[0], err = p.lengthened(ctx, page, line[0], -1); err != nil {
			return err
		}
		if line[len(line)-1], err = p.lengthened(ctx, page, line[len(line)-1], 1); err != nil {
			return err
		}
		for i, s := range line {
			if row[i], err = p.readStrip(ctx, page, s, along); err != nil {
				return err
			}
		}
		if !found(row) {
			break
		}
	}
	return nil
}

// lengthened takes in the letters that the detector misses at one end of very large type, for as long as more are clearly read.
func (p *Paddle) lengthened(ctx context.Context, page *image.NRGBA, s strip, end float64) (strip, error) {
	const large, stepInHeights, mostSteps, clearly = 0.06, 1.5, 3, 0.9
	if s.height < large*float64(max(page.Rect.Dx(), page.Rect.Dy())) {
		return s, nil
	}
	best, err := p.recognise(ctx, page, s)
	for step := 0; step < mostSteps && err == nil; step++ {
		var cell Cell
		added := stepInHeights * s.height
		longer := strip{s.centre + s.along*complex(end*added/2, 0), s.along, s.length + added, s.height}
		if cell, err = p.recognise(ctx, page, longer); cell.Weakest < clearly || len(cell.Text) <= len(best.Text) || !strings.Contains(cell.Text, best.Text) {
			break
		}
		s, best = longer, cell
	}
	return s, err
}

// sample reads a few long lines, both ways up if need be, and returns the confidence of the better way.
func (p *Paddle) sample(ctx context.Context, page *image.NRGBA, strips []strip, along complex128) (upsideDown bool, confidence float64, err error) {
	const lines, letters, certain = 3, 12, 0.97
	longest := slices.DeleteFunc(slices.Clone(strips), func(s strip) bool { return sideways(s, along) })
	slices.SortFunc(longest, func(a, b strip) int { return cmp.Compare(b.length, a.length) })
	longest = longest[:min(len(longest), lines)]
	var means [2]float64
	for way := 0; way < 2 && means[0] < certain; way++ {
		for i, s := range longest {
			s.length = min(s.length, letters*s.height)
			cell, err := p.recognise(ctx, page, s)
			if err != nil {
				return false, 0, err
			}
			// A script that it does not know gives only the odd letter, though with confidence.
			cell.Confidence *= min(1, 2*float64(utf8.RuneCountInString(cell.Text))*s.height/s.length)
			means[way], longest[i] = means[way]+cell.Confidence/float64(len(longest)), s.reversed()
		}
	}
	// Digits such as 6 and 9 read well both ways up, so upright gets the benefit of the doubt.
	const benefit = 0.05
	return means[1] > means[0]+benefit*real(along), max(means[0], means[1]), nil
}

func sideways(s strip, page complex128) bool { return math.Abs(imag(s.along*cmplx.Conj(page))) > 0.9 }

func (p *Paddle) readStrip(ctx context.Context, page *image.NRGBA, s strip, along complex128) (best Cell, err error) {
	ways := []strip{s}
	if sideways(s, along) { // or it is one narrow letter, upright
		ways = append(ways, s.reversed(), s.turned().reversed())
	}
	for i := 0; i < len(ways); i++ {
		way := ways[i]
		cell, err := p.recognise(ctx, page, way)
		if err != nil {
			return Cell{}, err
		}
		if i == 0 || worth(cell) > worth(best) {
			best, best.Sideways = cell, sideways(way, along)
		}
		// A box that is a little too tight or too loose is the usual cause of a doubtful letter.
		if len(ways) == 1 && cell.Confidence > legible/2 && cell.Weakest < secondLook && s.oblong() {
			ways = append(ways, strip{s.centre, s.along, s.length, 1.2 * s.height}, strip{s.centre, s.along, s.length, 0.85 * s.height})
		}
	}
	if best.Box, best.Place = s.box(along), s.box(1); best.Confidence < legible || isIcon(best) {
		best.Text, best.Doubts = "", nil
	}
	return best, nil
}

// worth ranks readings of one strip. Length counts a little, so that one sure letter does not beat a word.
func worth(cell Cell) float64 {
	return cell.Confidence * math.Pow(float64(utf8.RuneCountInString(cell.Text)), 0.15)
}

// isIcon reports whether a cell is one unusual or doubtful character. With 18,000 to choose from, any icon looks like one.
func isIcon(cell Cell) bool {
	const plain, unusual = 0.75, 0.98
	return utf8.RuneCountInString(cell.Text) == 1 && (cell.Confidence < plain || len(cell.Text) > 1 && cell.Confidence < unusual)
}

// recognise decodes greedily: each step gives a character, the same one still, or nothing.
func (p *Paddle) recognise(ctx context.Context, page *image.NRGBA, s strip) (cell Cell, err error) {
	pixels := s.cut(page, stripHeight, longestStrip)
	steps, err := p.recogniser.run(ctx, pixels, (pixels.Rect.Dx()+2*stride-1)/stride*stride)
	if err != nil {
		return Cell{}, err
	}
	if len(steps.Shape) != 3 || steps.Shape[2] != len(p.alphabet) {
		return Cell{}, fmt.Errorf("the text recogniser gave the shape %v, and its alphabet has %d classes", steps.Shape, len(p.alphabet))
	}
	var letters []letter
	last := 0
	for chances := range slices.Chunk(steps.Floats(), len(p.alphabet)) {
		class := 0
		for i, chance := range chances {
			if chance > chances[class] {
				class = i
			}
		}
		if chance := float64(chances[class]); class != 0 && class != last {
			letters = append(letters, letter{p.alphabet[class], chance})
		} else if class != 0 {
			letters[len(letters)-1].chance = max(letters[len(letters)-1].chance, chance)
		}
		last = class
	}
	return spell(letters), nil
}

type letter struct {
	text   string
	chance float64
}

func spell(letters []letter) (cell Cell) {
	var words []string
	word, doubtful := "", false
	cell.Weakest = 1
	for _, l := range append(letters, letter{text: " "}) {
		if l.text != " " {
			cell.Confidence += l.chance / float64(count(letters, func(l letter) bool { return l.text != " " }))
			word, doubtful = word+l.text, doubtful || l.chance < sureDigit && hasDigit(l.text)
			cell.Weakest = min(cell.Weakest, l.chance)
			continue
		}
		if doubtful {
			cell.Doubts = append(cell.Doubts, word)
		}
		if word != "" {
			words = append(words, word)
		}
		word, doubtful = "", false
	}
	cell.Text = strings.Join(words, " ")
	return cell
}
