package nn

import . "github.com/gomlx/gomlx/pkg/core/graph"

// Window gives each word the vectors of the words within radius of it, left to right and end to end:
// x[i-radius] ⊕ … ⊕ x[i+radius]. A learned padding vector stands for the words beyond a sentence's ends.
// With Linear on top, it is the window network, or a convolution.
func Window(n *Network, name string, below Encoder, radius int) Encoder {
	padding := n.Param(name+".padding", Uniform(0.1), 1, 1, below.Size())
	return Map(below, (2*radius+1)*below.Size(), func(p *Pass, x *Node) *Node {
		return window(p.Sequences, x, radius, BroadcastToShape(p.Weights(padding), x.Shape()))
	})
}

func window(s Sequences, x *Node, radius int, padding *Node) *Node {
	var parts []*Node
	for offset := -radius; offset <= radius; offset++ {
		parts = append(parts, s.Neighbour(x, offset, padding))
	}
	return Concatenate(parts, 2)
}
