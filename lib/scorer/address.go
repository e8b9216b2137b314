package scorer

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/trellis/trellis/lib/transition"
)

// An address names a word of a parser's state, in the chapter's notation: s1 is second on the stack, b0 is the front
// of the buffer, and s0.l1.r0 is the rightmost child of the second leftmost child of s0.
type address []turn

type turn struct {
	kind  byte // s or b at first, and then l or r
	index int
}

const sixItems = "s0 s1 s2 b0 b1 b2 s0.l0 s0.l1 s0.r0 s0.r1 s1.l0 s1.l1 s1.r0 s1.r1 "

// addressGroups are the 18 places of Chen and Manning (2014), and the chapter's, whose four grandchildren are all under s0.
var addressGroups = map[string]string{
	"chen":    sixItems + "s0.l0.l0 s0.r0.r0 s1.l0.l0 s1.r0.r0",
	"chapter": sixItems + "s0.l0.l0 s0.r0.l0 s0.l0.r0 s0.r0.r0",
}

var addressPattern = regexp.MustCompile(`^[sb]\d(\.[lr]\d)*$`)

func parseAddresses(texts []string) (all []address, err error) {
	for _, text := range texts {
		if group, found := addressGroups[text]; found {
			text = group
		}
		for text := range strings.FieldsSeq(text) {
			if !addressPattern.MatchString(text) {
				return nil, fmt.Errorf("%q is no slot: use chen, chapter, or places such as s0, b1 and s0.l0.r0", text)
			}
			var a address
			for step := range strings.SplitSeq(text, ".") {
				a = append(a, turn{step[0], int(step[1] - '0')})
			}
			all = append(all, a)
		}
	}
	return all, nil
}

// in is the subtree at the address, or nil if the state has none there.
func (a address) in(c transition.Config) (t *transition.Subtree) {
	for _, step := range a {
		switch step.kind {
		case 's':
			t = c.Stack(step.index)
		case 'b':
			t = c.Buffer(step.index)
		case 'l':
			t = t.Left(step.index)
		default:
			t = t.Right(step.index)
		}
	}
	return t
}

// isChild reports whether the address is of a word that has a head, and so a label.
func (a address) isChild() bool { return len(a) > 1 }
