package graph

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	irVersion = 10
	opset     = 21
)

// message is an encoded protocol buffer. The field numbers below are those of onnx.proto.
type message []byte

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

// encode returns a ModelProto.
func (g *Graph) encode() []byte {
	const nodeField, nameField, initializerField, inputField, outputField = 1, 2, 5, 11, 12
	var body message
	for _, n := range g.nodes {
		body = body.bytes(nodeField, n.encode())
	}
	body = body.text(nameField, string(g.target))
	for _, c := range g.constants {
		body = body.bytes(initializerField, c.encode(filepath.Base(g.data.file.Name())))
	}
	for _, input := range g.inputs {
		body = body.bytes(inputField, input.encode())
	}
	for _, output := range g.outputs {
		body = body.bytes(outputField, output.encode())
	}

	const versionField, producerField, graphField, opsetField = 1, 2, 7, 8
	return message{}.number(versionField, irVersion).text(producerField, "Descry").bytes(graphField, body).
		bytes(opsetField, message{}.text(1, "").number(2, opset)).
		bytes(opsetField, message{}.text(1, microsoft).number(2, 1))
}

// encode returns a NodeProto.
func (n *node) encode() message {
	const inputField, outputField, operatorField, attributeField, domainField = 1, 2, 4, 5, 7
	var m message
	for _, input := range n.inputs {
		name := ""
		if input != nil {
			name = input.name
		}
		m = m.text(inputField, name)
	}
	for _, output := range n.outputs {
		m = m.text(outputField, output.name)
	}
	for _, name := range slices.Sorted(maps.Keys(n.attributes)) {
		m = m.bytes(attributeField, encodeAttribute(name, n.attributes[name]))
	}
	return m.text(operatorField, n.operator).text(domainField, n.domain)
}

// encodeAttribute returns an AttributeProto.
func encodeAttribute(name string, value any) message {
	const nameField, floatField, intField, stringField, intsField, typeField = 1, 2, 3, 4, 8, 20
	const floatType, intType, stringType, intsType = 1, 2, 3, 7
	m := message{}.text(nameField, name)
	switch value := value.(type) {
	case float32:
		m = protowire.AppendFixed32(protowire.AppendTag(m, floatField, protowire.Fixed32Type), math.Float32bits(value))
		return m.number(typeField, floatType)
	case int:
		return m.number(intField, value).number(typeField, intType)
	case string:
		return m.text(stringField, value).number(typeField, stringType)
	case []int:
		for _, one := range value {
			m = m.number(intsField, one)
		}
		return m.number(typeField, intsType)
	}
	panic(fmt.Sprintf("graph: the attribute %s is a %T", name, value))
}

// encode returns a TensorProto.
func (c constant) encode(dataFile string) message {
	const dimField, typeField, nameField, rawField, externalField, locationField = 1, 2, 8, 9, 13, 14
	var m message
	for _, d := range c.value.Shape {
		m = m.number(dimField, int(d))
	}
	m = m.number(typeField, int(c.value.kind)).text(nameField, c.value.name)
	if c.external.length == 0 {
		return m.bytes(rawField, c.inline)
	}
	entry := func(key, value string) message { return message{}.text(1, key).text(2, value) }
	return m.number(locationField, 1).
		bytes(externalField, entry("location", dataFile)).
		bytes(externalField, entry("offset", strconv.FormatInt(c.external.offset, 10))).
		bytes(externalField, entry("length", strconv.FormatInt(c.external.length, 10)))
}

// encode returns a ValueInfoProto.
func (v *Value) encode() message {
	const dimField, sizeField, symbolField = 1, 1, 2
	var shape message
	for _, d := range v.Shape {
		if d.symbolic() {
			shape = shape.bytes(dimField, message{}.text(symbolField, v.graph.symbolName(d)))
		} else {
			shape = shape.bytes(dimField, message{}.number(sizeField, int(d)))
		}
	}
	const nameField, typeField, tensorField, elementField, shapeField = 1, 2, 1, 1, 2
	tensor := message{}.number(elementField, int(v.kind)).bytes(shapeField, shape)
	return message{}.text(nameField, v.name).bytes(typeField, message{}.bytes(tensorField, tensor))
}
