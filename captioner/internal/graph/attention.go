package graph

import "math"

// SafeQueries is the most positions that a graphics card's fused attention may
// be given at once. For more, ONNX Runtime's WebGPU has another kernel, which
// is wrong by several percent on some drivers, such as Mesa's lavapipe.
const SafeQueries = 31

// SelfAttention lets every position attend to every other. v holds the
// queries, keys and values side by side: [batch, length, 3 × width].
func (v *Value) SelfAttention(heads Dim) *Value {
	g, parts := v.graph, v.Split(-1, 3)
	if g.target.fused() && !g.target.ForCard() { // see SafeQueries
		fused := &node{domain: microsoft, operator: "MultiHeadAttention", inputs: parts, attributes: attributes{"num_heads": int(heads)}}
		return g.add(fused, Float32, parts[0].Shape)[0]
	}
	return parts[0].AttendTo(parts[1], parts[2], heads, nil)
}

// AttendTo lets each of v's positions attend to another sequence. All three are [batch, length, width]. A mask, if given, is added to the scores.
func (v *Value) AttendTo(keys, values *Value, heads Dim, mask *Value) *Value {
	return attend(v.byHead(heads), keys.byHead(heads), values.byHead(heads), mask)
}

// Heads gives the sizes of grouped-query attention.
type Heads struct {
	Query, KeyValue, Size Dim
}

// Rotary holds the cosines and sines of rotary positions, each [positions, head size ÷ 2].
type Rotary struct {
	cos, sin *Value
}

// Rotary makes the tables for the given number of positions.
func (g *Graph) Rotary(positions, headSize Dim, base float64) Rotary {
	var cos, sin []float32
	for position := range positions {
		for pair := range headSize / 2 {
			s, c := math.Sincos(float64(position) * math.Pow(base, -2*float64(pair)/float64(headSize)))
			cos, sin = append(cos, float32(c)), append(sin, float32(s))
		}
	}
	return Rotary{Constant(g, cos, positions, headSize/2), Constant(g, sin, positions, headSize/2)}
}

// Cache holds one layer's keys and values, each [batch, key heads, capacity, head size].
type Cache struct {
	Keys, Values *Value
	// Last is each row's last position, int32 [batch], and Total the longest
	// row's length, int32 [1]. Both count the new tokens.
	Last, Total *Value
}

// Past is what came before some tokens, in one layer: a Cache or a Fork.
type Past interface {
	attend(v *Value, heads Heads, rotary Rotary) *Value
}

// CausalAttention lets each position attend to itself and those before it. v
// holds the queries, keys and values side by side: [batch, length, all heads × size].
// With no past, v is the whole sequence.
func (v *Value) CausalAttention(heads Heads, rotary Rotary, past Past) *Value {
	mustFit(v.Shape.Last() == (heads.Query+2*heads.KeyValue)*heads.Size, "%v for the heads %v", v.Shape, heads)
	if past == nil {
		past = &Fork{}
	}
	return past.attend(v, heads, rotary)
}

// attend replaces Keys and Values by ones that include v. That takes a fused operator on every target.
func (c *Cache) attend(v *Value, heads Heads, rotary Rotary) *Value {
	kind := v.graph.CacheType()
	outputs := v.graph.add(&node{
		domain: microsoft, operator: "GroupQueryAttention",
		inputs:     []*Value{v.cast(kind), nil, nil, c.Keys, c.Values, c.Last, c.Total, rotary.cos.cast(kind), rotary.sin.cast(kind)},
		attributes: attributes{"num_heads": int(heads.Query), "kv_num_heads": int(heads.KeyValue), "do_rotary": 1},
	}, kind, v.Shape.with(-1, heads.Query*heads.Size), c.Keys.Shape, c.Values.Shape)
	c.Keys, c.Values = outputs[1], outputs[2]
	return outputs[0].cast(Float32)
}

// Fork is used twice, in plain operators: for an opening of fixed length, and then for several continuations of it, laid end to end.
type Fork struct {
	// Positions has each continuing token's place, [length]. Mask is Hidden where one may not see another, and otherwise zero, [length, length].
	Positions, Mask *Value

	keys, values *Value
}

// Hidden is the score of what may not be attended to.
const Hidden = -1e30

func (f *Fork) attend(v *Value, heads Heads, rotary Rotary) *Value {
	g, batch, length := v.graph, v.Shape[0], v.Shape[1]
	queryWidth, keyWidth := heads.Query*heads.Size, heads.KeyValue*heads.Size
	queries := v.Slice(-1, 0, queryWidth).byHead(heads.Query)
	keys := v.Slice(-1, queryWidth, queryWidth+keyWidth).byHead(heads.KeyValue)
	values := v.Slice(-1, queryWidth+keyWidth, v.Shape.Last()).byHead(heads.KeyValue)
	var mask *Value
	if f.keys == nil {
		rotary = Rotary{rotary.cos.Head(0, length), rotary.sin.Head(0, length)}
		mask = g.apply("Trilu", Shape{length, length}, nil, g.Scalar(Hidden).Expand(length, length), Constant(g, []int64{1}))
		f.keys, f.values = rotary.turn(keys), values
	} else {
		rotary = Rotary{rotary.cos.Gather(0, f.Positions), rotary.sin.Gather(0, f.Positions)}
		mask = f.Mask.pad(1, f.keys.Shape[2], 0)
		f.keys, f.values = Concat(2, f.keys, rotary.turn(keys)), Concat(2, f.values, values)
	}
	shared := func(part *Value) *Value { // each key head serves a group of query heads
		return part.Reshape(batch, heads.KeyValue, 1, part.Shape[2], heads.Size).
			Expand(batch, heads.KeyValue, heads.Query/heads.KeyValue, part.Shape[2], heads.Size).
			Reshape(batch, heads.Query, part.Shape[2], heads.Size)
	}
	return attend(rotary.turn(queries), shared(f.keys), shared(f.values), mask)
}

// turn rotates each pair of a head's two halves by its position's angle. The tables have a row for each of the heads' positions.
func (r Rotary) turn(heads *Value) *Value {
	halves := heads.Split(-1, 2)
	return Concat(-1, halves[0].Mul(r.cos).Sub(halves[1].Mul(r.sin)), halves[1].Mul(r.cos).Add(halves[0].Mul(r.sin)))
}

// byHead turns [batch, length, width] into [batch, heads, length, size].
func (v *Value) byHead(heads Dim) *Value {
	return v.Reshape(v.Shape[0], v.Shape[1], heads, v.Shape[2]/heads).Transpose(0, 2, 1, 3)
}

// attend takes [batch, heads, length, size] and gives [batch, length, width].
func attend(queries, keys, values, mask *Value) *Value {
	batch, heads, length, size := queries.Shape[0], queries.Shape[1], queries.Shape[2], queries.Shape[3]
	scores := queries.Scale(float32(1 / math.Sqrt(float64(size)))).MatMul(keys.Turned())
	if mask != nil {
		scores = scores.Add(mask)
	}
	return scores.Softmax().MatMul(values).Transpose(0, 2, 1, 3).Reshape(batch, length, heads*size)
}
