package graph

// Sentences is a batch of captions for a decoder to read whole, as [rows, length].
type Sentences struct {
	// Words holds the word before each one to predict, and Positions its place in its caption.
	Words, Positions *Value
	// Owners holds each row's picture, [rows].
	Owners *Value
	// Drop applies dropout.
	Drop func(*Value) *Value
}

// Step is a decoder's advance by one word, on several sentences for each picture.
type Step struct {
	// Output is [pictures, sentences, width], and State is what the next step needs.
	Output, State *Value
	// Attention is [pictures, sentences, cells], or nil for a decoder that has none.
	Attention *Value
}
