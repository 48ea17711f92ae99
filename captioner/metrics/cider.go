package metrics

import "math"

const (
	ciderSigma = 6  // width, in words, of the penalty on a difference in length
	ciderScale = 10 // the score of a perfect caption
)

// CIDEr scores single captions with CIDEr-D (Vedantam et al., 2015) against a
// fixed set of references. It is safe for concurrent use.
type CIDEr struct {
	terms      map[string]term // every n-gram of the references
	unseenIDF  float64         // the weight of an n-gram that no reference has
	references [][]tfidf       // by picture
}

// term is an n-gram's number and its inverse document frequency.
type term struct {
	id  int
	idf float64
}

// tfidf is a caption as one sparse vector for each n-gram order.
type tfidf struct {
	weights [maxOrder][]termWeight // in order of appearance
	norm    [maxOrder]float64
	bigrams int // coco-caption's measure of length
}

type termWeight struct {
	id     int
	weight float64
}

// NewCIDEr takes each picture's tokenized references and fixes the document
// frequencies from them. With a single picture every weight, and so every
// score, is zero.
func NewCIDEr(references [][][]string) *CIDEr {
	c := &CIDEr{
		terms:      make(map[string]term),
		unseenIDF:  math.Log(float64(len(references))),
		references: make([][]tfidf, len(references)),
	}
	for text, pictures := range documentFrequencies(references) {
		c.terms[text] = term{id: len(c.terms), idf: c.unseenIDF - math.Log(float64(pictures))}
	}
	for picture, captions := range references {
		for _, caption := range captions {
			c.references[picture] = append(c.references[picture], c.vector(caption))
		}
	}
	return c
}

// Score rates a tokenized caption, from 0 to 10, for the picture at that index
// of NewCIDEr's references. A picture without references scores 0.
func (c *CIDEr) Score(picture int, candidate []string) float64 {
	references := c.references[picture]
	if len(references) == 0 {
		return 0
	}
	vector := c.vector(candidate)
	var sum float64
	for i := range references {
		sum += vector.similarity(&references[i])
	}
	return ciderScale * sum / float64(len(references))
}

// documentFrequencies counts the pictures whose references have each n-gram.
func documentFrequencies(references [][][]string) map[string]int {
	frequencies := make(map[string]int)
	seen := make(map[string]bool)
	for _, captions := range references {
		clear(seen)
		for _, caption := range captions {
			for n := range maxOrder {
				for _, gram := range countNgrams(caption, n+1) {
					seen[gram.text] = true
				}
			}
		}
		for text := range seen {
			frequencies[text]++
		}
	}
	return frequencies
}

func (c *CIDEr) vector(words []string) tfidf {
	vector := tfidf{bigrams: max(0, len(words)-1)}
	for n := range maxOrder {
		ngrams := countNgrams(words, n+1)
		vector.weights[n] = make([]termWeight, len(ngrams))
		var squares float64
		for i, gram := range ngrams {
			known, ok := c.terms[gram.text]
			if !ok {
				known = term{id: -1, idf: c.unseenIDF}
			}
			weight := float64(gram.count) * known.idf
			vector.weights[n][i] = termWeight{known.id, weight}
			squares += weight * weight
		}
		vector.norm[n] = math.Sqrt(squares)
	}
	return vector
}

// similarity is the mean cosine over the orders, with the two guards that make
// CIDEr-D: repeating a word earns nothing, and a wrong length costs.
func (v *tfidf) similarity(reference *tfidf) float64 {
	var cosines float64
	for n := range maxOrder {
		var product float64
		for _, ours := range v.weights[n] {
			for _, theirs := range reference.weights[n] {
				if ours.id == theirs.id {
					product += min(ours.weight, theirs.weight) * theirs.weight
					break
				}
			}
		}
		if product > 0 {
			cosines += product / (v.norm[n] * reference.norm[n])
		}
	}
	gap := float64(v.bigrams - reference.bigrams)
	return cosines / maxOrder * math.Exp(-gap*gap/(2*ciderSigma*ciderSigma))
}
