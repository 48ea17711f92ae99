package a11y

// placed is a node, and where it is in the tree.
type placed struct {
	Node
	parent uint64
	index  int
}

// flatten returns every node below a root, by ID and in order.
func flatten(root Node) (nodes map[uint64]placed, order []placed) {
	nodes = map[uint64]placed{}
	var add func(placed)
	add = func(one placed) {
		nodes[one.ID], order = one, append(order, one)
		for i, child := range one.Children {
			add(placed{child, one.ID, i})
		}
	}
	add(placed{Node: root, index: -1})
	return nodes, order
}
