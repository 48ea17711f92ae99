package learn

import (
	"math/rand/v2"

	"descry/captioner/internal/trained"
	"descry/models/onnx"
)

// Lesson is a picture and the sentences to learn for it.
type Lesson struct {
	// Picture is what Learner.See is asked for.
	Picture   int
	Sentences []Sentence
}

// Sentence is the tokens to predict, and what each counts for in the loss.
type Sentence struct {
	Tokens []int
	Weight float32
}

// Tokens counts the tokens of lessons.
func Tokens(lessons ...Lesson) (count int) {
	for _, lesson := range lessons {
		for _, sentence := range lesson.Sentences {
			count += len(sentence.Tokens)
		}
	}
	return count
}

// lengthStep keeps down the number of lengths, as an unrolled decoder needs a graph for each.
const lengthStep = 4

// grid lays sentences out as [rows, length], padded at the ends of rows.
type grid struct {
	length int
	owners []int32
	placed []placed
}

type placed struct {
	Sentence
	row, column     int
	picture, number int
}

func layOut(lessons []Lesson, endToEnd bool) (g grid) {
	for owner, lesson := range lessons {
		column := 0
		for number, sentence := range lesson.Sentences {
			if number == 0 || !endToEnd {
				g.owners, column = append(g.owners, int32(owner)), 0
			}
			g.placed = append(g.placed, placed{sentence, len(g.owners) - 1, column, lesson.Picture, number})
			column += len(sentence.Tokens)
			g.length = max(g.length, column)
		}
	}
	if !endToEnd {
		g.length = (g.length + lengthStep - 1) / lengthStep * lengthStep
	}
	return g
}

func (g grid) tensors() onnx.Tensors {
	rows := len(g.owners)
	words, positions := make([]int32, rows*g.length), make([]int32, rows*g.length)
	var filled, targets []int32
	var weights []float32
	for _, sentence := range g.placed {
		before := trained.Start
		for position, token := range sentence.Tokens {
			slot := sentence.row*g.length + sentence.column + position
			words[slot], positions[slot], before = int32(before), int32(position), token
			filled, targets, weights = append(filled, int32(slot)), append(targets, int32(token)), append(weights, sentence.Weight)
		}
	}
	return onnx.Tensors{
		"words": onnx.NewTensor(words, rows, g.length), "positions": onnx.NewTensor(positions, rows, g.length),
		"owners": onnx.NewTensor(g.owners, rows), "filled": onnx.NewTensor(filled, len(filled)),
		"targets": onnx.NewTensor(targets, len(filled), 1), "weights": onnx.NewTensor(weights, len(filled), 1),
	}
}

// mask draws one dropout mask into values. A sentence's part follows from the seed and from
// which sentence it is, and so is the same on any replica, and after a resume.
func (g grid) mask(values []float32, width int, rate float64, seed uint64) {
	const bits = 16
	threshold, outcomes := uint64(rate*(1<<bits)), [2]float32{float32(1 / (1 - rate)), 0}
	for _, sentence := range g.placed {
		random := rand.NewPCG(seed, uint64(sentence.picture)<<20+uint64(sentence.number))
		own := values[(sentence.row*g.length+sentence.column)*width:][:len(sentence.Tokens)*width]
		var draws uint64
		for i := range own {
			if draws >>= bits; i%(64/bits) == 0 {
				draws = random.Uint64()
			}
			own[i] = outcomes[(draws%(1<<bits)-threshold)>>63] // the sign of the difference, since a branch here is often mispredicted
		}
	}
}
